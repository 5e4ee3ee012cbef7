"""Times the face search beside dlib's detector, and opening and seeking in an hour of video. About five minutes.

python tests/benchmarks/video_speed.py [search] [hour] [--data ../shared/data]
"""

import argparse
import csv
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import dlib
import numpy as np
import psutil
import torch

from lineament.case.case import Case
from lineament.casework.footage import add_recording, video_in
from lineament.evidence.images import read_photograph
from lineament.recognition.loading import load_recogniser
from lineament.simulation.clips import write_recording
from lineament.video.search import search_video
from lineament.video.video import Video

REAL = "crowd/video_01.mp4", "indoor/face-demographics-walking-and-pause.gif", "indoor/one-by-one-person-detection.mp4"


def passers_by(data, path, frames=250, crf=23):
    """At 1280 x 720, eight of London's test people cross a room, at 9 to 40 px between the eyes."""
    with (data / "london" / "subjects.csv").open() as file:
        people = [row["subject"] for row in csv.DictReader(file) if row["split"] == "test"][:8]
    room = cv2.resize(Video.open(data / "video" / REAL[2]).frame(0).stored, (1280, 720))
    views, rng = ["neutral_front", "smiling_front"] * 4, np.random.default_rng(0)
    walkers = [
        cv2.resize(read_photograph(data / "london" / view / f"{person}.jpg").pixels, (side, side), None, 0, 0, 3)
        for person, view, side in zip(people, views, [56, 240, 70, 190, 90, 150, 110, 130], strict=True)
    ]

    def picture(frame):
        scene = room.copy()
        for place, walker in enumerate(walkers):
            left, top = 10 * (frame - 20 * place), 30 + 330 * (place % 2) + 40 * (place % 3)
            if 0 <= left < 1000:
                scene[top : top + len(walker), left : left + len(walker)] = walker
        return cv2.add(scene, rng.integers(0, 9, scene.shape, np.uint8))

    return write_recording(path, map(picture, range(frames)), 25, crf)


def search(data, folder):
    print("| Recording | Lineament: x real time, faces | dlib, enlarged once | dlib, as it is | dlib's faces missed |")
    print("|---|---|---|---|---|")
    detector = dlib.get_frontal_face_detector()
    load_recogniser("basic")
    search_video(Video.open(data / "video" / "crowd" / "vp8_opus.webm"))  # loads the models
    for path in [*(data / "video" / name for name in REAL), passers_by(data, folder / "passers-by.mp4")]:
        started_s, video = time.process_time(), Video.open(path)
        found = search_video(video)
        ours_s, length_s = time.process_time() - started_s, video.index.times_s[-1] * len(video) / (len(video) - 1)
        cells, missed = [f"{length_s / ours_s:.1f}, {sum(len(track.frames) for track in found.tracks)}"], {}
        for enlargements in 1, 0:
            theirs_s = faces = missed[enlargements] = 0
            for frame in video.frames():
                pixels, started_s = frame.stored, time.process_time()  # dlib is not charged for decoding
                boxes = detector(pixels, enlargements)
                theirs_s, faces = theirs_s + time.process_time() - started_s, faces + len(boxes)
                ours = found.boxes_in(frame.number).values()
                missed[enlargements] += sum(not any(box.contains(int(x), int(y)) for x, y, _ in ours) for box in boxes)
            cells.append(f"{length_s / theirs_s:.2f}, {faces} ({theirs_s / ours_s:.1f} times our time)")
        title = "{}, {} x {}, {} frames".format(path.stem, *video.index.size_px, len(video))
        print(f"| {title} | {' | '.join(cells)} | {missed[1]} |", flush=True)


def repeated(source, path, times):
    with av.open(path, "w") as out:
        for turn in range(times):
            with av.open(source) as given:
                stream = given.streams.video[0]
                copy = out.streams[0] if turn else out.add_stream_from_template(stream)
                for packet in given.demux(stream):
                    if packet.size:
                        packet.pts, packet.dts = (stamp + turn * stream.duration for stamp in (packet.pts, packet.dts))
                        packet.stream = copy
                        out.mux(packet)
    return path


def timed_ms(work):
    started_s = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - started_s)


def hour(data, folder):
    print(
        "| 1280 x 720, 25 a second | MB | Open | Add to a case | Reopen | Seek: median, most | Step on, back | Memory |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for key_s, minutes in (2, 6), (2, 60), (10, 60):
        source = passers_by(data, folder / "source.mp4", 25 * key_s, crf=18)
        path, case_path = repeated(source, folder / "long.mp4", 60 * minutes // key_s), folder / "long.lineament"
        _, open_ms = timed_ms(lambda path=path: Video.open(path).frame(0).stored)
        with Case.create(case_path) as case:
            _, add_ms = timed_ms(lambda case=case, path=path: add_recording(case, path))
        before_mb = psutil.Process().memory_info().rss / 1e6
        with Case.open(case_path) as case:
            video, reopen_ms = timed_ms(lambda case=case: video_in(case, "V1"))

            def show_ms(number, video=video):
                return timed_ms(lambda: video.frame(number).pixels(video.reading))[1]

            with closing(video):
                reopen_ms += show_ms(0)
                seeks_ms = [show_ms(int(number)) for number in np.random.default_rng(0).integers(0, len(video), 40)]
                on_ms = np.median([show_ms(number) for number in range(5000, 5060)])
                back_ms = np.median([show_ms(number) for number in range(5058, 4900, -1)])
                used_mb = psutil.Process().memory_info().rss / 1e6 - before_mb
        print(
            f"| {minutes} min, a key frame every {key_s} s | {path.stat().st_size / 1e6:.0f} | {open_ms:.0f} ms | "
            f"{add_ms / 1000:.1f} s | {reopen_ms:.0f} ms | {np.median(seeks_ms):.0f}, {max(seeks_ms):.0f} ms | "
            f"{on_ms:.0f}, {back_ms:.0f} ms | {used_mb:.0f} MB |",
            flush=True,
        )
        case_path.unlink()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["search", "hour"])
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)  # dlib's detector has one thread
    torch.set_num_threads(1)
    with TemporaryDirectory() as scratch:
        for part in arguments.parts:
            {"search": search, "hour": hour}[part](arguments.data, Path(scratch))
