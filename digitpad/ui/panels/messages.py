"""Errors, news and progress. They float over the window, so they block nothing and never move the canvas."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from digitpad.ui.state.jobs import Job
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.banner import Banner
from digitpad.ui.widgets.kit import column

WIDTH, MARGIN = 560, 18


class Messages(QWidget):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._jobs = window, session.jobs
        self.error, self.news = Banner("alarm", "Dismiss"), Banner("notice", "Dismiss")
        self.loading = Banner("notice", "Cancel")
        self.setLayout(column(self.error, self.news, self.loading))
        self._polling = QTimer(self, interval=150)  # a job that is over sooner never shows
        self._fading = QTimer(self, singleShot=True)

        window.installEventFilter(self)
        self.installEventFilter(self)
        self._polling.timeout.connect(self._show_progress)
        self._fading.timeout.connect(self.news.hide)
        self.loading.dismissed.connect(self._cancel)
        self._jobs.changed.connect(self._watch_jobs)
        self._jobs.failed.connect(self.error.say)
        self._jobs.told.connect(self._tell)
        if session.launch_problem:
            self.error.say(session.launch_problem)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            height = max(0, self.heightForWidth(WIDTH))
            self.setGeometry(
                self._window.width() - WIDTH - MARGIN, self._window.height() - height - MARGIN, WIDTH, height
            )
            self.raise_()
        return False

    def _tell(self, text: str) -> None:
        self.news.say(text)
        self._fading.start(3000 + 80 * len(text))

    def _slow_job(self) -> Job | None:
        return next((job for job in self._jobs.running.values() if job.title), None)

    def _watch_jobs(self) -> None:
        if not self._slow_job():
            self._polling.stop()
            self.loading.hide()
        elif not self._polling.isActive():
            self.error.hide()  # it was about an earlier try
            self._polling.start()

    def _show_progress(self) -> None:
        if job := self._slow_job():
            self.loading.say(f"{job.title}…", share=job.share)

    def _cancel(self) -> None:
        if job := self._slow_job():
            self._jobs.cancel(job.name)
