"""Where the panels go, and which of them are on show."""

from functools import cached_property

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QSplitter, QWidget

from digitpad.storage.preferences import Preferences
from digitpad.ui.panels.actions import Actions
from digitpad.ui.panels.curves import CurvesPanel
from digitpad.ui.panels.drawing import DrawingPanel
from digitpad.ui.panels.lesson import LessonCard, Offer
from digitpad.ui.panels.runs import RunsPanel
from digitpad.ui.panels.settings import SettingsPanel
from digitpad.ui.panels.tabs import TabsPanel
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.controls import choose
from digitpad.ui.widgets.layout import column

SIDEBAR_WIDTH, WIDEST_SIDEBAR = 250, 290


class Panels(QWidget):
    """Three columns: the canvas; the plots over the tabs, or a page; and a sidebar that folds away."""

    def __init__(self, session: Session, do: Actions) -> None:
        super().__init__()
        self._session, self._do = session, do
        self.offer, self.lesson = Offer(), LessonCard(session.lesson)
        self.drawing, self.curves, self.tabs = (
            DrawingPanel(session, do),
            CurvesPanel(session),
            TabsPanel(session),
        )
        self.settings, self.runs = SettingsPanel(session), RunsPanel(session, do)
        self.lesson.hide()  # now, or the window's first minimum size would count it
        self._upper = _holder(self.curves)
        centre = _splitter(Qt.Orientation.Vertical, {self._upper: 345, self.tabs: 330})
        self._middle = _holder(centre)
        lists = _splitter(Qt.Orientation.Vertical, {self.settings: 340, self.runs: 240})
        self._sidebar = QWidget()
        self._sidebar.setLayout(column((self.lesson, 3), (lists, 2), spacing=8))
        columns = _splitter(
            Qt.Orientation.Horizontal, {self.drawing: 380, self._middle: 860, self._sidebar: SIDEBAR_WIDTH}
        )
        columns.setStretchFactor(2, 0)
        columns.setSizes([3800, 8600, SIDEBAR_WIDTH])
        self._splitters = {"columns": columns, "centre": centre, "lists": lists}
        self.setLayout(column(self.offer, (columns, 1), spacing=2, margin=8))

        self._fills = QActionGroup(self)
        self._fills.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for action in do.fill_canvas, do.fill_plots, do.fill_tabs, do.fill_runs:
            self._fills.addAction(action)
        for signal in (
            self._fills.triggered,
            do.show_settings.toggled,
            do.show_runs.toggled,
            do.show_page.toggled,
        ):
            signal.connect(self.arrange)
        self.runs.wanted.connect(lambda: do.show_runs.setChecked(True))
        self.drawing.why_wanted.connect(lambda: self.show_tab("why"))
        session.lesson.changed.connect(self._follow_lesson)
        session.editor.opened.connect(self._follow_editor)
        session.page.opened.connect(self._follow_page)

    # These two are made when they are first needed, which keeps the launch short.

    @cached_property
    def examples(self) -> QWidget:
        from digitpad.ui.panels.examples import ExamplesPanel

        return _added(ExamplesPanel(self._session), self._upper)

    @cached_property
    def page(self) -> QWidget:
        from digitpad.ui.panels.page import PagePanel

        return _added(PagePanel(self._session, self._do), self._middle)

    def restore(self, preferences: Preferences) -> None:
        for name, splitter in self._splitters.items():
            splitter.restoreState(from_text(getattr(preferences, name)))
        self.offer.setVisible(preferences.offer_first_lesson)
        self._do.show_settings.setChecked(preferences.settings_open)
        self._do.show_runs.setChecked(preferences.runs_open)
        self._follow_page()

    def sizes(self) -> dict[str, str]:
        return {name: as_text(splitter.saveState()) for name, splitter in self._splitters.items()}

    def refresh(self) -> None:
        self.arrange()
        for panel in self.drawing, self.curves, self.tabs, self.settings, self.runs:
            panel.refresh()

    def show_tab(self, name: str) -> None:
        self.tabs.turn_to(name)
        self._do.show_page.setChecked(False)
        if not self._do.fill_tabs.isChecked():
            self._unfill()

    def arrange(self) -> None:
        """Everything that is shown or hidden is decided here."""
        do, filling, page = self._do, self._fills.checkedAction(), self._session.lesson.page
        editing, reading = (
            bool(self._session.editor.folder),
            do.show_page.isChecked() and filling is not do.fill_tabs,
        )
        settings = do.show_settings.isChecked() and not filling
        runs = filling is do.fill_runs or (do.show_runs.isChecked() and not filling)
        shown: dict[QWidget, bool] = {
            self.drawing: filling in (None, do.fill_canvas),
            self._middle: filling in (None, do.fill_plots, do.fill_tabs),
            self._splitters["centre"]: not reading,
            self._upper: filling is do.fill_plots or (not filling and (not page or page.plots)),
            self.curves: not editing,
            self.tabs: filling is not do.fill_plots,
            self._sidebar: settings or runs or bool(page),
            self.lesson: bool(page),
            self._splitters["lists"]: settings or runs,
            self.settings: settings,
            self.runs: runs,
        }
        for name, visible in ("examples", editing), ("page", reading):
            if visible or name in vars(self):
                shown[getattr(self, name)] = visible
        zoom = current_theme().zoom
        self._sidebar.setMinimumWidth(round(SIDEBAR_WIDTH * zoom))
        for widget, visible in sorted(shown.items(), key=lambda item: item[1]):  # hiding first makes room
            widget.setVisible(visible)
        for holder in self._upper, self._middle, self._sidebar:
            holder.updateGeometry()  # until the window is shown, Qt does not do this by itself
        (columns := self._splitters["columns"]).refresh()
        left, middle, right = columns.sizes()
        if not filling and right > (widest := round(WIDEST_SIDEBAR * zoom)) and self.isVisible():
            columns.setSizes([left, middle + right - widest, widest])

    def _unfill(self) -> None:
        if action := self._fills.checkedAction():
            action.setChecked(False)
        self.arrange()

    def _follow_lesson(self) -> None:
        if page := self._session.lesson.page:
            choose(self.curves.axis, page.axis)
            self.curves.log_loss.setChecked(page.log_loss)
            self.tabs.weights.reset_view()
            self._session.editor.close()
            self._do.show_settings.setChecked(False)
            self._do.show_runs.setChecked(len(page.run) > 1)
            self.show_tab(page.tab)
        else:
            choose(self.curves.axis, "epochs")
            self.curves.log_loss.setChecked(False)
            self.tabs.turn_to("weights")
        self.arrange()

    def _follow_editor(self) -> None:
        if self._session.editor.folder:
            self._session.controls.stop()
            self._session.sketch.clear()
            self.show_tab("weights")
            self.drawing.canvas.setFocus()
        self.arrange()

    def _follow_page(self) -> None:
        is_open = bool(self._session.page.picture)
        self._do.show_page.setVisible(is_open)
        self._do.show_page.setChecked(is_open)
        self._unfill()
        if is_open:
            self.page.setFocus()


def as_text(state: QByteArray) -> str:
    return bytes(state.toBase64().data()).decode()


def from_text(text: str) -> QByteArray:
    return QByteArray.fromBase64(text.encode(errors="replace"))


def _added(panel: QWidget, holder: QWidget) -> QWidget:
    panel.hide()
    if layout := holder.layout():
        layout.addWidget(panel)
    return panel


def _holder(widget: QWidget) -> QWidget:
    """One place for widgets of which only one is shown at a time."""
    holder = QWidget()
    holder.setLayout(column(widget))
    return holder


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    for index, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes([10 * size for size in sizes.values()])  # Qt scales these down in proportion
    return splitter
