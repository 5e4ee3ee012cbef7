"""Each made frame shows its own number as bars, so a wrong frame cannot pass for the right one."""

from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from lineament.errors import LineamentError
from lineament.video.reading import Reading, notes_on
from lineament.video.video import Video, open_video

FRAMES = 60
B_FRAMES = {"g": "12", "bf": "3"}
FORMS = {
    "h264.mp4": ("libx264", B_FRAMES),
    "h264.mkv": ("libx264", B_FRAMES),
    "h264.ts": ("libx264", B_FRAMES),
    "h264.avi": ("libx264", B_FRAMES),
    "h264.flv": ("libx264", B_FRAMES),
    "raw.h264": ("libx264", B_FRAMES),
    "raw-plain.h264": ("libx264", {"g": "12", "bf": "0"}),
    "open-gop.mp4": ("libx264", B_FRAMES | {"x264-params": "open-gop=1:b-adapt=0"}),
    "h265.mp4": ("libx265", {"g": "12", "x265-params": "log-level=none:pools=none"}),
    "mpeg2.mpg": ("mpeg2video", B_FRAMES),
    "mpeg4.avi": ("mpeg4", B_FRAMES),
    "mjpeg.avi": ("mjpeg", {}),
    "vp8.webm": ("libvpx", {"g": "12"}),
    "wmv.wmv": ("wmv2", {"g": "12"}),
    "animated.gif": ("gif", {}),
}
PIXEL_FORMATS = {"mjpeg": "yuvj420p", "gif": "rgb8"}


def numbered(number, size=(128, 96)):
    pixels = np.random.default_rng(number).integers(100, 140, (size[1], size[0], 3), np.uint8)
    pixels[:32] = np.repeat(number >> np.arange(8) & 1, size[0] // 8)[:, None] * 255
    return pixels


def number_in(pixels):
    bars = pixels[4:12, pixels.shape[1] // 16 :: pixels.shape[1] // 8].mean((0, 2))
    return int((bars[:8] > 128) @ 2 ** np.arange(8))


def record(path, codec="libx264", options=B_FRAMES, pictures=None, times_ms=None, prepare=None, muxing=None):
    pictures = pictures or [numbered(number) for number in range(FRAMES)]
    with av.open(path, "w", options=muxing) as container:
        stream = container.add_stream(codec, 25, options)
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.pix_fmt = PIXEL_FORMATS.get(codec, "yuv420p")
        if times_ms is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        for number, pixels in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(pixels)
            frame.pts = number if times_ms is None else int(times_ms[number])
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def assert_seeks_match_playing(video):
    played = [frame.sha256 for frame in video.frames()]
    assert len(played) == len(video)
    jumps = np.random.default_rng(0).permutation(len(video))[:25].tolist()
    for number in [*jumps, *range(len(video))[:-30:-1]]:
        assert video.frame(number).sha256 == played[number]


@pytest.mark.parametrize("name", FORMS)
def test_every_frame_is_found_by_its_number(tmp_path, name):
    with open_video(record(tmp_path / name, *FORMS[name])) as video:
        assert [number_in(frame.stored) for frame in video.frames()] == list(range(FRAMES))
        assert video.index.times_s == pytest.approx(np.arange(FRAMES) / 25, abs=0.002)
        assert not video.index.cut_short
        assert not any(frame.damaged for frame in video.frames())
        assert_seeks_match_playing(video)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_variable_frame_rate_keeps_each_frame_and_its_time(tmp_path, suffix):
    times_ms = np.r_[0, np.random.default_rng(1).choice([20, 40, 330, 2000], FRAMES - 1).cumsum()]
    with open_video(record(tmp_path / f"motion.{suffix}", times_ms=times_ms)) as video:
        assert video.index.times_s == pytest.approx(times_ms / 1000)
        assert [number_in(video.frame(number).stored) for number in (41, 7, 59, 8, 0)] == [41, 7, 59, 8, 0]
        assert not video.index.cut_short


def test_joined_files_play_on_although_their_clock_goes_back(tmp_path):
    parts = [record(tmp_path / "part.ts", pictures=[numbered(n + i) for i in range(30)]).read_bytes() for n in (0, 30)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    with open_video(tmp_path / "joined.ts") as video:
        assert [number_in(video.frame(number).stored) for number in (45, 3, 59, 30, 29)] == [45, 3, 59, 30, 29]
        assert (np.diff(video.index.times_s) > 0).all()


@pytest.mark.parametrize("name", ["h264.mp4", "h264.mkv", "h264.ts", "h264.avi", "raw.h264", "mjpeg.avi", "vp8.webm"])
@pytest.mark.parametrize("share", [0.43, 0.61, 0.77])
def test_a_truncated_file_gives_its_good_frames_and_says_where_it_ends(tmp_path, name, share):
    whole = record(tmp_path / name, *FORMS[name], muxing={"movflags": "faststart"} if "mp4" in name else None)
    with open_video(whole) as video:
        hashes = [frame.sha256 for frame in video.frames()]
    cut = tmp_path / f"cut-{name}"
    cut.write_bytes(whole.read_bytes()[: int(share * whole.stat().st_size)])
    with open_video(cut) as video:
        assert share - 0.25 < len(video) / FRAMES < share + 0.1
        assert [frame.sha256 for frame in video.frames()] == hashes[: len(video)]
        assert f"cut short: its good frames end with frame {len(video) - 1}, at 00:0" in video.index.notes[0]


@pytest.mark.parametrize("name", ["late.mkv", "late.flv", "late.mp4", "late.ts"])
def test_a_whole_file_whose_clock_starts_late_is_not_called_short(tmp_path, name):
    with open_video(record(tmp_path / name, times_ms=90_000 + 40 * np.arange(FRAMES))) as video:
        assert (len(video), video.index.notes) == (FRAMES, [])
        assert number_in(video.frame(37).stored) == 37


def test_a_long_last_frame_is_not_a_cut(tmp_path):
    first, *rest = (Image.fromarray(numbered(number)) for number in range(5))
    for name in "held.gif", "held.png":
        first.save(tmp_path / name, save_all=True, append_images=rest, duration=[40, 40, 40, 40, 5000])
        with open_video(tmp_path / name) as video:
            assert (len(video), video.index.notes) == (5, [])


def test_a_file_that_begins_between_key_frames_says_so(tmp_path):
    content = record(tmp_path / "whole.ts").read_bytes()
    (tmp_path / "late.ts").write_bytes(content[len(content) // (188 * 10) * 188 :])
    with open_video(tmp_path / "late.ts") as video:
        numbers = [number_in(frame.stored) for frame in video.frames()]
        assert numbers == list(range(numbers[0], FRAMES))
        assert "begins between key frames" in video.index.notes[0]
        assert_seeks_match_playing(video)


def test_frames_that_the_decoder_patched_up_are_marked(tmp_path):
    whole = record(tmp_path / "whole.ts")
    with open_video(whole) as video:
        hashes = [frame.sha256 for frame in video.frames()]
    content = whole.read_bytes()
    middle = len(content) // 376 * 188
    (tmp_path / "holed.ts").write_bytes(content[:middle] + content[middle + 188 :])
    with open_video(tmp_path / "holed.ts") as video:
        frames = list(video.frames())
        assert 0 < sum(frame.damaged for frame in frames) <= 15
        assert all(frame.damaged or frame.sha256 in hashes for frame in frames)


@pytest.mark.parametrize(
    ("size", "stated", "shown"),
    [
        ((704, 576), Fraction(12, 11), (768, 576)),
        ((704, 576), None, (768, 576)),
        ((704, 576), Fraction(1), (704, 576)),
        ((704, 240), None, (704, 528)),
        ((704, 288), Fraction(1), (704, 528)),
        ((640, 480), None, (640, 480)),
        ((128, 96), Fraction(1, 2), (128, 192)),
    ],
)
def test_pixels_are_made_square(tmp_path, size, stated, shown):
    def state(stream):
        if stated:
            stream.codec_context.sample_aspect_ratio = stated

    with open_video(record(tmp_path / "a.mp4", pictures=[numbered(1, size)] * 2, prepare=state)) as video:
        assert video.frame(0).pixels(video.reading).shape[1::-1] == shown
        assert video.frame(0).pixels(Reading()).shape[1::-1] == size
        assumed = shown != size and stated in (None, 1)
        assert any("4:3" in note for note in notes_on(video.index, video.reading)) == assumed


def test_each_field_of_an_interlaced_frame_is_offered(tmp_path):
    woven = numbered(5)
    woven[1::2] = numbered(10)[1::2]
    path = record(tmp_path / "woven.mkv", options={"flags": "+ildct+ilme", "crf": "5"}, pictures=[woven] * 3)
    with open_video(path) as video:
        assert video.reading.field == "upper"
        fields = [video.frame(1).pixels(Reading(field)) for field in ("upper", "lower")]
    assert [number_in(field) for field in fields] == [5, 10]
    assert fields[0].shape == woven.shape


def test_a_phone_s_rotation_is_honoured(tmp_path):
    sideways = [np.ascontiguousarray(np.rot90(numbered(9), -1))] * 2
    with open_video(record(tmp_path / "a.mov", pictures=sideways, prepare=lambda s: s.set_display_rotation(90))) as v:
        assert number_in(v.frame(1).pixels(v.reading)) == 9


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"Dear Sergeant,\n" * 400, "not an image or a recording|no video"), (None, "lacks its index")],
)
def test_what_is_no_recording_is_refused_by_name(tmp_path, content, cause):
    content = record(tmp_path / "whole.mp4").read_bytes()[:9000] if content is None else content
    (tmp_path / "évidence.mp4").write_bytes(content)
    with pytest.raises(LineamentError, match=f"évidence.mp4: .*({cause})"):
        Video.open(tmp_path / "évidence.mp4")


def test_a_playlist_does_not_bring_in_another_file(tmp_path, monkeypatch):
    record(tmp_path / "other.ts")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text("ffconcat version 1.0\nfile other.ts\n")
    with pytest.raises(LineamentError, match=r"list\.txt"):
        Video.open(tmp_path / "list.txt")


@pytest.mark.parametrize("name", ["h264.mp4", "h264.ts", "mpeg4.avi", "vp8.webm", "raw.h264"])
def test_a_corrupted_file_gives_frames_or_a_refusal(tmp_path, name):
    whole, rng = np.frombuffer(record(tmp_path / name, *FORMS[name]).read_bytes(), np.uint8), np.random.default_rng(2)
    opened = 0
    for _ in range(12):
        broken = whole.copy()
        broken[rng.integers(0, len(whole), 30)] = rng.integers(0, 256, 30)
        (tmp_path / "broken").write_bytes(broken.tobytes())
        try:
            with open_video(tmp_path / "broken") as video:
                assert all(0 <= frame.number < len(video) for frame in video.frames())
                opened += 1
                video.frame(len(video) - 1).pixels(video.reading)
        except LineamentError as error:
            assert str(error).startswith("broken: ")
    assert opened


def test_the_real_recordings_seek_exactly(shared_data):
    counts = {}
    for path in sorted((shared_data / "video").glob("*/*.*")):
        with open_video(path) as video:
            counts[path.name] = len(video)
            assert not video.index.notes
            if len(video) < 100:
                assert_seeks_match_playing(video)
    assert counts["xvid_aac.avi"] == counts["h265_aac.mp4"] == counts["vp8_opus.webm"] == 31
    assert counts["one-by-one-person-detection.mp4"] == 1394


def test_a_title_that_is_not_utf_8_stops_nothing(tmp_path):
    with av.open(tmp_path / "tagged.mkv", "w") as container:
        container.metadata["title"] = "Cam?ra 3"
        stream = container.add_stream("mjpeg", 5, width=32, height=32, pix_fmt="yuvj420p")
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))), *stream.encode()])
    (tmp_path / "latin.mkv").write_bytes((tmp_path / "tagged.mkv").read_bytes().replace(b"Cam?ra", b"Cam\xe9ra"))
    assert len(Video.open(tmp_path / "latin.mkv")) == 1
