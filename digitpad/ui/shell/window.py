"""The main window: its panels, menus and look, and how the user left them."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QDialog, QMainWindow

from digitpad.storage.bundled import RESOURCES
from digitpad.storage.lessons import bundled_lessons
from digitpad.storage.preferences import ZOOMS
from digitpad.ui.panels.actions import Actions
from digitpad.ui.panels.messages import MessagesPanel
from digitpad.ui.panels.toolbar import Toolbar
from digitpad.ui.shell.arrangement import Panels, as_text, from_text
from digitpad.ui.shell.dialogs import Dialogs
from digitpad.ui.shell.files import Files
from digitpad.ui.shell.help import connect_help
from digitpad.ui.shell.menus import fill_menu_bar
from digitpad.ui.state.session import Session
from digitpad.ui.theme import apply_theme, current_theme

DISCARD = "Your corrections to this page have not been copied or saved. Discard them?"


class Window(QMainWindow):
    """One session, and everything that shows it."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("digitpad")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        apply_theme(self, session.preferences.theme, session.preferences.zoom)
        self.do = do = Actions(self, session)
        self.dialogs = Dialogs(self, session.messages)
        self.toolbar, self.panels = Toolbar(session, do), Panels(session, do)
        self.files = Files(session, do, self.dialogs, self.panels.curves, self.panels.tabs)
        fill_menu_bar(self.menuBar(), session, do, lambda name: self._restyle(theme=name))
        self.setCentralWidget(self.panels)
        self.addToolBar(self.toolbar)
        self.messages = MessagesPanel(self, session)
        self._connect()
        self._restore()
        self._refresh()
        self.panels.drawing.canvas.setFocus()
        if session.preferences.train_at_launch:
            session.train_at_launch()

    @cached_property
    def data_dialog(self) -> QDialog:
        from digitpad.ui.panels.data_dialog import DataDialog  # Qt's table classes would slow the launch

        return DataDialog(self, self.session, self.do)

    @cached_property
    def taught_dialog(self) -> QDialog:
        from digitpad.ui.panels.taught_dialog import TaughtDialog

        return TaughtDialog(self, self.session)

    def quit_now(self) -> None:
        """Close without asking."""
        self.session.page.mark_saved(self.session.page.transcript)
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.page.has_unsaved_corrections:
            event.ignore()
            self.dialogs.confirm(DISCARD, "Discard", self.quit_now)
            return
        self.session.jobs.wait_for_writes()
        if self.session.jobs.has_failed_write:  # stay open to say so
            event.ignore()
            return
        self.session.close()
        self.session.remember(
            geometry=as_text(self.saveGeometry()),
            settings_open=self.do.show_settings.isChecked(),
            runs_open=self.do.show_runs.isChecked(),
            **self.panels.sizes(),
        )
        for dialog in self.findChildren(QDialog):
            dialog.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the source would delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.files.take(event.mimeData())

    def _connect(self) -> None:
        do, session = self.do, self.session
        connect_help(self, do)
        do.train.triggered.connect(self._train)
        do.step.triggered.connect(self._step)
        do.quit.triggered.connect(self.close)
        do.auto_train.triggered.connect(lambda checked: session.remember(train_at_launch=checked))
        do.new_dataset.triggered.connect(self._new_dataset)
        do.show_taught.triggered.connect(lambda: self.taught_dialog.show())
        do.zoom_in.triggered.connect(lambda: self._zoom(+1))
        do.zoom_out.triggered.connect(lambda: self._zoom(-1))
        do.zoom_reset.triggered.connect(lambda: self._restyle(zoom=1.0))
        do.full_screen.triggered.connect(
            lambda: self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        )
        for signal in do.show_data.triggered, session.data.opened:
            signal.connect(lambda: self.data_dialog.show())
        self.panels.offer.accepted.connect(lambda: session.lesson.start(bundled_lessons()[0]))
        for signal in self.panels.offer.dismissed, session.lesson.changed:
            signal.connect(self._end_offer)
        session.page.discarding.connect(lambda go_on: self.dialogs.confirm(DISCARD, "Discard", go_on))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _restore(self) -> None:
        preferences = self.session.preferences
        self.panels.restore(preferences)
        if not self.restoreGeometry(from_text(preferences.geometry)):
            screen = self.screen().availableSize()
            self.resize(max(1024, min(1280, screen.width())), max(640, min(800, screen.height() - 40)))
        self.do.auto_train.setChecked(preferences.train_at_launch)
        self.do.full_screen.setChecked(self.isFullScreen())

    def _refresh(self) -> None:
        self.do.refresh(current_theme())
        self.toolbar.refresh()
        self.panels.refresh()

    def _train(self) -> None:
        if self.panels.settings.commit():
            self.session.messages.retrying.emit()
            self.do.show_page.setChecked(False)
            self.session.train()

    def _step(self) -> None:
        if self.panels.settings.commit():
            self.session.step()
            self.panels.show_tab("step")

    def _new_dataset(self) -> None:
        from digitpad.ui.panels.examples import NewDatasetDialog

        NewDatasetDialog(self, self.session).open()

    def _end_offer(self) -> None:
        if self.session.preferences.offer_first_lesson:
            self.panels.offer.hide()
            self.session.remember(offer_first_lesson=False)

    def _zoom(self, steps: int) -> None:
        now = min(range(len(ZOOMS)), key=lambda index: abs(ZOOMS[index] - self.session.preferences.zoom))
        self._restyle(zoom=ZOOMS[min(max(now + steps, 0), len(ZOOMS) - 1)])

    def _restyle(self, **preferences: object) -> None:
        self.session.remember(**preferences)
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self, self.session.preferences.theme, self.session.preferences.zoom)
        self._refresh()
