from copy import copy
from types import SimpleNamespace

import numpy as np
import pytest
from made_up_inputs import in_disguise

from lineament.errors import Cancelled, LineamentError
from lineament.progress import Progress
from lineament.video.search import search_video
from lineament.video.stills import choose_track
from lineament.video.tracks import Look, Track
from lineament.video.video import Video


def searched(path):
    video = Video.open(path)
    return video, search_video(video)


@pytest.mark.parametrize("rate_hz", [1, 5, 25])
def test_one_walker_is_one_track_through_every_frame(stage, tmp_path, rate_hz):
    video, search = searched(stage.walk(tmp_path / "walk.mp4", rate_hz=rate_hz))
    [track] = search.tracks
    assert track.frames.tolist() == list(range(16))
    assert track.boxes_px[:, 0] == pytest.approx(60 + 7 * np.arange(16), abs=4)
    assert choose_track(video, search, None) == 1


def test_someone_who_enters_between_sweeps_is_followed_back(stage, tmp_path):
    pictures = [stage.picture()] * 17 + [stage.picture(("A", 100 + 2 * step)) for step in range(20)]
    [track] = searched(stage.record(tmp_path / "late.mp4", pictures, 25))[1].tracks
    assert track.frames.tolist() == list(range(17, 37))


def test_people_who_cross_keep_their_own_tracks(stage, tmp_path):
    places = {"A": 50 + 8.5 * np.arange(30), "B": 310 - 8.5 * np.arange(30)}
    pictures = [stage.picture(("A", a), ("B", b)) for a, b in zip(*places.values(), strict=True)]
    video, search = searched(stage.record(tmp_path / "cross.mp4", pictures))
    assert len(search.tracks) == 2
    for track, name in zip(search.tracks, "AB", strict=True):
        assert track.boxes_px[:, 0] == pytest.approx(places[name][track.frames], abs=8)
        assert track.frames[[0, -1]].tolist() == [0, 29]
    with pytest.raises(
        LineamentError, match=r"cross.mp4: 2 people found: 1 at \(5\d, \d+\) from 00:00.0 to .* --face N"
    ):
        choose_track(video, search, None)
    with pytest.raises(LineamentError, match="no person 3; 2 found"):
        choose_track(video, search, 3)


def test_a_cut_to_another_person_in_the_same_place_starts_another_track(stage, tmp_path):
    _, search = searched(
        stage.record(tmp_path / "cut.mp4", [stage.picture((name, 150)) for name in "A" * 12 + "B" * 12])
    )
    assert [track.frames[[0, -1]].tolist() for track in search.tracks] == [[0, 11], [12, 23]]
    assert not search.one_person


@pytest.mark.parametrize("kind", ["mask", "balaclava"])
def test_two_people_in_the_same_disguise_are_never_one(stage, tmp_path, kind):
    masked = copy(stage)
    masked.portraits = {name: in_disguise(pixels, kind) for name, pixels in stage.portraits.items()}
    pictures = [masked.picture(("A", 150))] * 8 + [stage.picture()] * 6 + [masked.picture(("B", 160))] * 8
    _, search = searched(stage.record(tmp_path / "masked.mp4", pictures))
    assert all(np.ptp(track.frames) < 8 for track in search.tracks)
    assert len(search.tracks) < 2 or not search.one_person


def test_someone_who_leaves_and_comes_back_needs_no_choice(stage, tmp_path):
    there = [stage.picture(("A", 150), blur_px=1.3)] * 8 + [stage.picture()] * 40 + [stage.picture(("A", 250))] * 8
    video, search = searched(stage.record(tmp_path / "back.mp4", there))
    assert len(search.tracks) == 2
    assert choose_track(video, search, None) == 2  # the sharper passage


def test_sharp_frames_rank_above_blurred_ones(stage, tmp_path):
    blurs_px = np.interp(np.arange(30), [0, 12, 18, 29], [1.8, 0.4, 0.4, 1.8])
    video, search = searched(
        stage.record(tmp_path / "focus.mp4", [stage.picture(("A", 150), blur_px=b) for b in blurs_px])
    )
    best = [look.frame for look in search.tracks[0].best_looks(video.index, 3)]
    assert len(best) == 3
    assert blurs_px[best].max() < 0.8


def test_the_best_frames_are_good_and_spaced():
    sizes_px = {50: 60, 49: 59, 40: 45, 30: 39, 29: 38, 20: 30, 10: 12}
    looks = tuple(Look(frame, 1 - np.exp(-size / 20), size, 0, ()) for frame, size in sizes_px.items())
    track, index = Track(None, None, looks, None), SimpleNamespace(times_s=np.arange(60) / 25)
    assert [look.frame for look in track.best_looks(index)] == [50, 40, 30, 20]


def test_an_empty_scene_is_refused_and_a_search_can_be_cancelled(stage, tmp_path):
    video, search = searched(stage.record(tmp_path / "empty.mp4", [stage.picture()] * 6))
    with pytest.raises(LineamentError, match=r"empty.mp4: no face found in its 6 frames"):
        choose_track(video, search, None)
    progress = Progress(lambda *_: progress.cancelled.set())
    with pytest.raises(Cancelled):
        search_video(video, progress=progress)


@pytest.mark.parametrize(
    ("name", "people"), [("crowd/h265_aac.mp4", 4), ("indoor/face-demographics-walking-and-pause.gif", 3)]
)
def test_real_people_are_each_followed_throughout(shared_data, name, people):
    video, search = searched(shared_data / "video" / name)
    assert [len(track.frames) for track in search.tracks] == [len(video)] * people
