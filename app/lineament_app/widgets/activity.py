"""The strip at the foot of the window: what is being computed, how far it is, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from lineament_app.jobs import Job, Jobs, Lane
from lineament_app.widgets.controls import ElidedLabel, button
from lineament_app.widgets.layout import row


class Activity(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("activity")
        self.setFixedHeight(30)
        self._jobs, self._idle_text = jobs, ""
        self.text = ElidedLabel(role="small")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(220)
        self.cancel = button("Cancel", self._cancel, role="quiet")
        layout = row((self.text, 1), self.bar, self.cancel, spacing=12)
        layout.setContentsMargins(20, 0, 14, 0)
        self.setLayout(layout)
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self.refresh)
        jobs.changed.connect(self.refresh)

    def set_idle_text(self, text: str) -> None:
        self._idle_text = text
        self.refresh()

    def refresh(self) -> None:
        shown = self._shown()
        self.bar.setVisible(bool(shown))
        self.cancel.setVisible(bool(shown) and shown[0].lane is not Lane.SAVE)
        if not shown:
            self._clock.stop()
            self.text.setText(self._idle_text)
            return
        job = shown[0]
        activity = "Cancelling…" if job.cancelled.is_set() else job.activity
        others = f"{len(shown) - 1} more waiting or running" if len(shown) > 1 else ""
        self.text.setText("  ·  ".join(filter(None, (job.title, activity, others))))
        self.bar.setValue(round(100 * job.fraction))
        self._clock.start()

    def _shown(self) -> list[Job]:
        """A validation or a search can take hours, so other work goes in front of it."""
        shown = (job for job in self._jobs.running if job.title)
        return sorted(shown, key=lambda job: job.lane in (Lane.VALIDATION, Lane.SEARCH))

    def _cancel(self) -> None:
        for job in self._shown()[:1]:
            job.cancelled.set()
        self.refresh()
