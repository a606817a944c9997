"""Errors, news and progress. They float over the window, so they block nothing and never move the canvas."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.banner import Banner
from digitpad.ui.widgets.layout import column
from digitpad.ui.workers.jobs import Job

WIDTH, MARGIN = 560, 18


class MessagesPanel(QWidget):
    """A stack of banners in the window's corner."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._jobs = window, session.jobs
        self.error, self.news = Banner("alarm", "Dismiss"), Banner("notice", "Dismiss")
        self.loading, self.undoable = Banner("notice", "Cancel"), Banner("notice", "Undo")
        self.setLayout(column(self.error, self.news, self.undoable, self.loading))
        self._polling = QTimer(self, interval=150)  # a job that is over sooner never shows
        self._fading = QTimer(self, singleShot=True)

        window.installEventFilter(self)
        self.installEventFilter(self)
        self._polling.timeout.connect(self._show_progress)
        self._fading.timeout.connect(self.news.hide)
        self._fading.timeout.connect(self.undoable.hide)
        self.loading.pressed.connect(self._cancel)
        self.undoable.pressed.connect(session.undo.undo)
        session.undo.indexChanged.connect(self.undoable.hide)  # its button would undo something else
        self._jobs.changed.connect(self._watch_jobs)
        session.messages.retrying.connect(self.error.hide)
        session.messages.failed.connect(self.error.say)
        session.messages.told.connect(lambda text: self._tell(self.news, text))
        session.messages.undoable.connect(lambda text: self._tell(self.undoable, text))
        if session.launch_problem:
            self.error.say(session.launch_problem)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            width = min(round(WIDTH * current_theme().zoom), self._window.width() - 2 * MARGIN)
            height = max(0, self.heightForWidth(width))
            self.setGeometry(
                self._window.width() - width - MARGIN, self._window.height() - height - MARGIN, width, height
            )
            self.raise_()
        return False

    def _tell(self, banner: Banner, text: str) -> None:
        banner.say(text)
        self._fading.start(5000 + 80 * len(text))

    def _slow_job(self) -> Job | None:
        return next((job for job in self._jobs.running.values() if job.title), None)

    def _watch_jobs(self) -> None:
        if not self._slow_job():
            self._polling.stop()
            self.loading.hide()
        elif not self._polling.isActive():
            self._polling.start()

    def _show_progress(self) -> None:
        if job := self._slow_job():
            self.loading.say(f"{job.title}…", share=job.share)

    def _cancel(self) -> None:
        if job := self._slow_job():
            self._jobs.cancel(job.key)
