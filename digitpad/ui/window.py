"""The main window: it lays the panels out, and remembers how the user left them."""

from functools import cached_property

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QDialog, QMainWindow, QMessageBox, QSplitter, QTabWidget, QWidget

from digitpad.storage.bundled import RESOURCES
from digitpad.ui.actions import Actions
from digitpad.ui.files import Files
from digitpad.ui.menus import fill_menu_bar
from digitpad.ui.panels.curves import CurvesPanel
from digitpad.ui.panels.dialogs import DataDialog, TaughtDialog
from digitpad.ui.panels.drawing import DrawingPanel
from digitpad.ui.panels.messages import Messages
from digitpad.ui.panels.mistakes import MistakesPanel
from digitpad.ui.panels.runs import RunsPanel
from digitpad.ui.panels.settings import SettingsPanel
from digitpad.ui.panels.toolbar import Toolbar
from digitpad.ui.panels.weights import WeightsPanel
from digitpad.ui.panels.why import WhyPanel
from digitpad.ui.state.session import Session
from digitpad.ui.theme import apply_theme, current_theme
from digitpad.ui.widgets.banner import Banner
from digitpad.ui.widgets.kit import Card, choose, column, described

ABOUT = (
    "digitpad shows softmax regression learning to read digits.\n\n"
    "It ships with MNIST, by Yann LeCun, Corinna Cortes and Christopher Burges (CC BY-SA 3.0)."
)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("digitpad")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        apply_theme(self, session.preference("theme", "system"))
        self.do = do = Actions(self, session)
        self.toolbar, self.lesson = Toolbar(session, do), Banner("notice", "End lesson", upright=True)
        self.drawing, self.curves = DrawingPanel(session, do), CurvesPanel(session)
        self.weights, self.mistakes = WeightsPanel(session), MistakesPanel(session)
        self.why = WhyPanel(session)
        self.settings, self.runs = SettingsPanel(session), RunsPanel(session, do)
        self.files = Files(self)
        fill_menu_bar(self.menuBar(), session, do, self._choose_theme)
        self._lay_out()
        self.messages = Messages(self, session)
        self._connect()
        self._restore()
        self._refresh()
        self.drawing.canvas.setFocus()
        if do.auto_train.isChecked():
            session.controls.train()

    @cached_property
    def data_dialog(self) -> DataDialog:
        return DataDialog(self, self.session, self.do)

    @cached_property
    def taught_dialog(self) -> TaughtDialog:
        return TaughtDialog(self, self.session)

    def closeEvent(self, _: QCloseEvent) -> None:
        self.session.close()
        self.session.remember(
            geometry=_as_text(self.saveGeometry()),
            settings_open=self.do.show_settings.isChecked(),
            runs_open=self.do.show_runs.isChecked(),
            **{name: _as_text(splitter.saveState()) for name, splitter in self._splitters.items()},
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

    def _lay_out(self) -> None:
        self.tabs = described(QTabWidget(), name="Views of the model")
        for panel, title in (self.weights, "Weights"), (self.mistakes, "Mistakes"), (self.why, "Why"):
            self.tabs.addTab(panel, title)
        self.tabs.setCornerWidget(self.weights.tools)
        views = Card()
        views.setLayout(column(self.tabs, margin=6))
        centre = _splitter(Qt.Orientation.Vertical, {self.curves: 345, views: 330})
        lists = _splitter(Qt.Orientation.Vertical, {self.settings: 340, self.runs: 240})
        self._sidebar = QWidget()
        self._sidebar.setLayout(column(self.lesson, (lists, 1), spacing=8))
        self._sidebar.setMinimumWidth(250)
        columns = _splitter(Qt.Orientation.Horizontal, {self.drawing: 380, centre: 860, self._sidebar: 250})
        columns.setStretchFactor(2, 0)
        self._splitters = {"columns": columns, "centre": centre, "lists": lists}
        page = QWidget()
        page.setLayout(column(columns, margin=8))
        self.setCentralWidget(page)
        self.addToolBar(self.toolbar)

    def _connect(self) -> None:
        do, session = self.do, self.session
        do.train.triggered.connect(self._train)
        do.quit.triggered.connect(self.close)
        do.about.triggered.connect(lambda: QMessageBox.about(self, "About digitpad", ABOUT))
        do.auto_train.triggered.connect(lambda checked: session.remember(train_at_launch=checked))
        do.show_taught.triggered.connect(lambda: self.taught_dialog.show())
        do.show_settings.toggled.connect(self._fold)
        do.show_runs.toggled.connect(self._fold)
        for signal in do.show_data.triggered, session.data.opened:
            signal.connect(lambda: self.data_dialog.show())
        self.runs.wanted.connect(lambda: do.show_runs.setChecked(True))
        self.drawing.why_wanted.connect(lambda: self.tabs.setCurrentWidget(self.why))
        self.tabs.currentChanged.connect(lambda index: self.weights.tools.setVisible(index == 0))
        self.lesson.dismissed.connect(session.end_lesson)
        session.lesson_changed.connect(self._arrange_for_lesson)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _restore(self) -> None:
        preference = self.session.preference
        if not self.restoreGeometry(_from_text(preference("geometry", ""))):
            screen = self.screen().availableSize()
            self.resize(max(1024, min(1280, screen.width())), max(640, min(800, screen.height() - 40)))
        for name, splitter in self._splitters.items():
            splitter.restoreState(_from_text(preference(name, "")))
        self.do.auto_train.setChecked(preference("train_at_launch", True))
        self.do.show_settings.setChecked(preference("settings_open", False))
        self.do.show_runs.setChecked(preference("runs_open", False))
        self._fold()

    def _refresh(self) -> None:
        self.do.refresh(current_theme())
        panels = self.toolbar, self.drawing, self.curves, self.weights, self.why, self.settings, self.runs
        for panel in panels:
            panel.refresh()

    def _train(self) -> None:
        if self.settings.commit():
            self.messages.error.hide()
            self.session.train()

    def _fold(self) -> None:
        settings, runs = self.do.show_settings.isChecked(), self.do.show_runs.isChecked()
        self.settings.setVisible(settings)
        self.runs.setVisible(runs)
        self._sidebar.setVisible(settings or runs or bool(self.session.lesson))

    def _arrange_for_lesson(self) -> None:
        if lesson := self.session.lesson:
            choose(self.curves.axis, lesson.axis)
            choose(self.weights.view, "weights")
            self.curves.log_loss.setChecked(lesson.log_loss)
            self.tabs.setCurrentWidget(self.weights)
            self.do.show_settings.setChecked(False)
            self.do.show_runs.setChecked(True)
            self.lesson.say(lesson.text, lesson.title)
        else:
            self.lesson.hide()
        self._fold()

    def _choose_theme(self, name: str) -> None:
        self.session.remember(theme=name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self, self.session.preference("theme", "system"))
        self._refresh()


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    for index, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes(list(sizes.values()))
    return splitter


def _as_text(state: QByteArray) -> str:
    return bytes(state.toBase64().data()).decode()


def _from_text(text: str) -> QByteArray:
    return QByteArray.fromBase64(text.encode(errors="replace"))
