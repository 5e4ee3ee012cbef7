"""Runs a rig of depth cameras, captures a head, and looks for it in the gallery."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedLayout

from lineament.progress import Progress
from lineament.rgbd.capture import Capture
from lineament.rgbd.rig import Moment, Rig
from lineament.rgbd.sources.feeds import Source
from lineament_app.dialogs.cases import NewCaseDialog
from lineament_app.jobs import Job, Lane
from lineament_app.pages.capture import sources, wording
from lineament_app.pages.capture.cameras import Cameras
from lineament_app.pages.capture.dialogs import AddDialog, VirtualRigDialog
from lineament_app.pages.capture.people import People
from lineament_app.pages.capture.stage import CAPTURED, LIVE, Stage
from lineament_app.pages.capture.studio import Studio
from lineament_app.pages.page import Page
from lineament_app.widgets.controls import button, menu_button
from lineament_app.widgets.fields import ask_for_paths
from lineament_app.widgets.layout import STRETCH, column, panel, row
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.workbench import Workbench

INTRODUCTION = "Depth cameras around a person measure the head, in mm."
UNSEEN = "No camera saw the blue surface: it is guessed."
PICTURE_MS, STATE_MS = 10, 250
MESHES = "The measured surface (*.ply);;The whole head, glTF binary (*.glb);;The whole head, Wavefront (*.obj)"


class CapturePage(Page):
    title, icon = "Capture", "capture"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.studio: Studio | None = None
        self._starting: Job | None = None
        self._fusing: Job | None = None
        self._known: Capture | None = None
        self._person = 1  # the virtual rig's latest
        self.cameras, self.stage, self.people = Cameras(), Stage(bench.rendering), People(bench)
        self.stage.which.chosen.connect(lambda _: self.refresh())
        self.advice = Notice()
        choices: dict[str, Callable[[], object]] = {
            "Azure Kinect cameras": partial(self._start, sources.kinects),
            "Virtual rig (simulated)…": self._ask_for_virtual_rig,
            "Recording or CurtinFaces shots…": partial(self._ask_for_views, "several"),
            "Folder of views…": partial(self._ask_for_views, "folder"),
        }
        self.source, self.stop = menu_button("Source", choices), button("Stop", self._stop, hint="Stop the cameras")
        self.record = button("Record…", self._record, "cctv", hint="Write every camera's frames to a folder")
        self.capture = button(
            "Capture", self._capture, "capture", "primary", "Fuse this moment. It replaces the last capture."
        )
        self.add = button(
            "Add to case…", self._ask_to_add, "file-plus", hint="Make it a reference, in a new case if none is open"
        )
        self.export = button("Export…", self._ask_to_export, "download", hint="Write the mesh as PLY, GLB or OBJ")
        self.kinects = button("Start the cameras", choices["Azure Kinect cameras"], "play", "primary")
        self.virtual = button("Virtual rig…", self._ask_for_virtual_rig)
        self.empty = EmptyState(
            "capture",
            "No cameras are running",
            "Connect Azure Kinects by their sync cables, or practise on the virtual rig. To replay a recording, "
            "choose it under Source.",
            self.kinects,
            self.virtual,
        )
        middle = column((self.stage, 1), self.advice, row(self.add, self.export, STRETCH, self.capture))
        self.work = QStackedLayout()
        for part in self.empty, panel(row(self.cameras, (middle, 1), spacing=4)):
            self.work.addWidget(part)
        self.lay_out(INTRODUCTION, [self.record, self.stop, self.source], row((self.work, 1), self.people, spacing=14))
        self._timers = (
            QTimer(self, interval=PICTURE_MS, timerType=Qt.TimerType.PreciseTimer),
            QTimer(self, interval=STATE_MS),
        )
        for timer, action in zip(self._timers, (self._show_pictures, self.refresh), strict=True):
            timer.timeout.connect(action)

    @property
    def rig(self) -> Rig | None:
        return self.studio.rig if self.studio else None

    def refresh(self) -> None:
        rig, capture, running = self.rig, self.bench.capture, self.bench.jobs.running
        if self._starting not in running and self.rig is None:  # the start failed, or was cancelled
            self.release()
        self.work.setCurrentIndex(int(self.studio is not None or capture is not None))
        self.cameras.setVisible(rig is not None)
        self.cameras.show_states(self.studio)
        if capture is None or self.studio is None or capture is not self._known:
            self.stage.which.select(LIVE if capture is None else CAPTURED)
        self._known = capture
        self.stage.which.buttons[LIVE].setEnabled(self.studio is not None)
        self.stage.which.buttons[CAPTURED].setEnabled(capture is not None)
        captured = self.stage.which.value == CAPTURED
        if self.studio:
            working = any(job.lane in (Lane.SAVE, Lane.CASEWORK, Lane.DOCUMENTS) for job in running)
            asking = QApplication.activeModalWidget() is not None
            self.studio.give_way((captured and (working or asking)) or self._fusing in running)
        self.people.show_capture(capture if captured else None)  # never beside a live face that may be another's
        self.subtitle.setText(wording.describe(rig) if rig else INTRODUCTION)
        self.stop.setVisible(self.studio is not None)
        self.record.setVisible(bool(rig and rig.source.live and not rig.ended))
        self.record.setText("Stop recording" if rig and rig.recording else "Record…")
        self.capture.setEnabled(bool(self.studio and self.studio.moment) and self._fusing not in running)
        self.export.setEnabled(captured)
        self.add.setEnabled(captured)
        advice, details = wording.on_capture(capture) if capture and captured else wording.on_live(self.studio)
        advice = wording.fault_of(rig) or advice
        if advice[0] != self.advice.text:
            self.advice.say(*advice)
        self.stage.details.setText(UNSEEN if self.stage.surfaces.value == "unseen" else details)
        self._show_pictures()

    def release(self) -> None:
        studio, self.studio = self.studio, None
        if studio:
            self.bench.jobs.start(Lane.SAVE, lambda _: studio.close())

    def showEvent(self, event: QShowEvent) -> None:
        self._watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch(False)
        self.people.show_capture(None)

    def _watch(self, watched: bool) -> None:
        for timer in self._timers:
            timer.start() if watched else timer.stop()
        if self.studio:
            self.studio.watch(watched)

    def _show_pictures(self) -> None:
        studio, capture = self.studio, self.bench.capture
        if studio:
            self.cameras.show_pictures(studio)
        if capture and self.stage.which.value == CAPTURED:
            self.stage.show_head(capture.head, capture.coverage, capture.simulated)
        elif studio and studio.rig and (glimpse := studio.glimpse):
            self.stage.show_head(glimpse.head, glimpse.coverage, studio.rig.source.simulated, "No face")
        else:
            self.stage.show_head(None, 0, bool(self.rig and self.rig.source.simulated), "Starting…")

    def _ask_for_virtual_rig(self) -> None:
        def start(person: int, yaws_deg: tuple[int, ...]) -> None:
            self._person = person
            self._start(partial(sources.virtual, person, yaws_deg))

        VirtualRigDialog(self, self.bench, self._person, start)

    def _ask_for_views(self, mode: str) -> None:
        filters = "Azure Kinect recordings and CurtinFaces shots (*.mkv *.mat)" if mode == "several" else ""
        ask_for_paths(self, "Open views", lambda paths: self._start(partial(sources.files, paths)), mode, filters)

    def _start(self, open_source: Callable[[Progress], Source]) -> None:
        self.release()
        studio = Studio()
        self.bench.said.emit("", "info")
        self._starting = self.bench.jobs.start(
            Lane.CASEWORK, lambda progress: studio.start(partial(open_source, progress)), title="Starting the cameras"
        )
        self.studio = studio
        self.stage.which.select(LIVE)
        self.refresh()

    def _stop(self) -> None:
        self.release()
        self.refresh()

    def _record(self) -> None:
        rig = self.rig
        assert rig

        def start(paths: list[Path]) -> None:
            folder = paths[0] / time.strftime(
                f"{'Simulated Recording' if rig.source.simulated else 'Recording'} %Y-%m-%d %H.%M.%S"
            )
            self.bench.run(Lane.SAVE, lambda _: rig.start_recording(folder), lambda _: say(f"Recording to {folder}"))

        def say(message: str) -> None:
            self.bench.said.emit(message, "good")

        if rig.recording:
            self.bench.run(Lane.SAVE, lambda _: rig.stop_recording(), lambda _: say("The recording is saved."))
        else:
            ask_for_paths(self, "Record into this folder (about 2 GB a minute for each camera)", start, "folder")

    def _capture(self) -> None:
        def keep(capture: Capture) -> None:
            bench.capture, bench.capture_source = capture, source
            bench.said.emit("", "info")

        if self.studio and self.rig and (moment := self.studio.moment):
            bench, source = self.bench, f"{self.rig.source.title}, captured {time.strftime('%Y-%m-%d %H:%M:%S %z')}"
            # This lane is never cancelled, and the moment cannot be had again.
            self._fusing = bench.jobs.start(Lane.SAVE, partial(_fused, moment), keep, title="Fusing the views")

    def _ask_to_add(self) -> None:
        assert self.bench.capture
        ask = partial(AddDialog, self, self.bench, self.bench.capture, self.bench.capture_source)
        ask() if self.bench.session else NewCaseDialog(self, self.bench, ask)

    def _ask_to_export(self) -> None:
        def start(capture: Capture, paths: list[Path]) -> None:
            self.bench.export(partial(_export, capture, paths[0]), "the capture", paths[0])

        capture = self.bench.capture
        assert capture
        suggestion = Path.home() / ("Simulated capture" if capture.simulated else "Capture")
        ask_for_paths(self, "Export the capture", partial(start, capture), "save", MESHES, suggestion)


def _fused(moment: Moment, progress: Progress) -> Capture:
    from lineament.rgbd.fusion.fuse import fuse

    return fuse(moment, progress)


def _export(capture: Capture, path: Path, _: Progress) -> None:
    from lineament.rgbd.export import export_capture

    export_capture(capture, path, replace=True)  # the dialog asked
