"""Every command of the window, with its words, icon and shortcut, and when it is available."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from digitpad.ui.state.runs import Entry
from digitpad.ui.state.session import Session
from digitpad.ui.theme import Theme, icon

Key = QKeySequence.StandardKey


class Actions(QObject):
    """The actions that the menus, the toolbar and the panels share. Each has its name as its object name."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session = session
        self._icons: dict[QAction, str] = {}
        new = self._new

        self.train = new("&Train", "Ctrl+R", "train", "Start a new run with this recipe")
        self.pause = new("&Pause", "Ctrl+P", "pause", "Pause the training, or go on", checkable=True)
        self.step = new("St&ep", "Ctrl+.", "step", "Take one step of training, and show it")
        self.stop = new("&Stop", "Esc", "stop", "End this run, and keep its model")
        self.auto_train = new("Train Classic at &Launch", checkable=True)
        self.rename_run = new("Re&name Run", "F2", "rename", "Rename this run")
        self.remove_run = new("Re&move Run", "", "clear", "Remove this run from the list")
        self.clear_runs = new("Remove &All Runs")
        self.plot_alone = new("Plot &Only This Run")
        self.reuse_settings = new("&Use This Run's Settings")
        self.copy_command = new(
            "&Copy Command", "Ctrl+Shift+C", "command", "Copy the command that repeats this run"
        )

        self.undo = new("&Undo", Key.Undo, "undo", "Undo")
        self.redo = new("&Redo", Key.Redo, "redo", "Redo")
        self.clear = new("&Clear", "Del", "clear", "Clear the canvas")
        self.eraser = new("&Eraser", "E", "eraser", "Eraser; the right button erases too", checkable=True)
        self.test_image = new("Random Test &Image", "R", "dice", "Put a random test image on the canvas")
        self.paste = new("&Paste Picture", Key.Paste)
        self.normalise = new(
            "&Normalise Drawing",
            "N",
            "",
            "Centre and scale the drawing, as the training images were",
            checkable=True,
        )
        self.teach = new("&Wrong? It Is a…", "T", "", "Teach the model that answered what this drawing is")
        self.show_taught = new("&Taught Digits…")

        self.open_picture = new(
            "Open &Picture…", Key.Open, "picture", "Open a picture of a digit, a number or a page"
        )
        self.open_model = new("Open &Model…", "Ctrl+Shift+O")
        self.new_dataset = new("&New Dataset…", Key.New)
        self.edit_dataset = new("&Add Examples to a Dataset…")
        self.open_data = new("Open &Dataset…", "Ctrl+D")
        self.open_folder = new("Open Dataset &Folder…", "Ctrl+Shift+D")
        self.open_lesson = new("&Open Lesson…")
        self.copy_lesson = new("Save a &Copy of This Lesson…")
        self.save_lesson = new("&Save Plotted Runs as a Lesson…")
        self.save_model = new("&Save Model…", Key.Save, "save", "Save this run as a model file")
        self.export_heatmaps = new("&Heatmaps as PNG or SVG…")
        self.export_curves = new("&Curves as PNG or SVG…")
        self.export_confusion = new("Confusion &Matrix as PNG or SVG…")
        self.export_why = new("Wh&y as PNG or SVG…")
        self.export_step = new("&Step as PNG or SVG…")
        self.export_history = new("H&istory as CSV…")
        self.export_weights = new("&Weights as Text…")
        self.copy_page = new("Copy")
        self.save_page = new("Save as CSV…")
        self.add_page = new("Add to Dataset…")
        self.quit = new("&Quit", "Ctrl+Q")

        self.show_data = new("&Dataset", "", "data", "See the open dataset, or open another")
        self.show_settings = new(
            "&Settings", "Ctrl+,", "settings", "Show the recipe's settings", checkable=True
        )
        self.show_runs = new("&Runs", "Ctrl+L", "runs", "Show the list of runs", checkable=True)
        self.show_page = new("&Page", "Ctrl+G", "picture", "Show the open page, or the plots", checkable=True)
        self.zoom_in = new("Zoom &In", Key.ZoomIn)
        self.zoom_out = new("Zoom &Out", Key.ZoomOut)
        self.zoom_reset = new("&Usual Size", "Ctrl+0")
        self.full_screen = new("&Full Screen", "F11", checkable=True)
        self.fill_canvas = new("Only the &Canvas", "Ctrl+1", checkable=True)
        self.fill_plots = new("Only the P&lots", "Ctrl+2", checkable=True)
        self.fill_tabs = new("Only the T&abs", "Ctrl+3", checkable=True)
        self.fill_runs = new("Only the Ru&ns", "Ctrl+4", checkable=True)
        self.show_keys = new("&Keys")
        self.show_glossary = new("&Glossary", "F1")
        self.about = new("&About digitpad")

        for name, action in vars(self).items():
            if isinstance(action, QAction):
                action.setObjectName(name)
        for action, keys in [
            (self.clear, ["Del", "Backspace"]),
            (self.redo, ["Ctrl+Shift+Z", "Ctrl+Y"]),
            (self.zoom_in, ["Ctrl++", "Ctrl+="]),  # on many keyboards, plus needs Shift
        ]:
            action.setShortcuts([QKeySequence(key) for key in keys])
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        self._connect()

    def refresh(self, theme: Theme) -> None:
        for action, name in self._icons.items():
            action.setIcon(icon(name, theme.on_accent if action is self.train else theme.text))
        self._refresh_drawing()
        self._refresh_training()

    def _connect(self) -> None:
        session, controls, runs = self._session, self._session.controls, self._session.runs
        self.pause.toggled.connect(self._set_paused)
        self.normalise.triggered.connect(session.answers.set_normalise)
        for action, slot in [
            (self.stop, controls.stop),
            (self.undo, session.undo.undo),
            (self.redo, session.undo.redo),
            (self.clear, session.sketch.clear),
            (self.clear, lambda: self.eraser.setChecked(False)),  # there is nothing left to erase
            (self.test_image, self._put_test_image),
            (self.remove_run, lambda: self._with_run(lambda entry: session.remove_runs([entry]))),
            (self.clear_runs, lambda: session.remove_runs(runs.entries[1:])),
            (self.plot_alone, lambda: self._with_run(runs.plot_alone)),
            (self.reuse_settings, lambda: self._with_run(self._reuse_settings)),
        ]:
            action.triggered.connect(slot)
        for signal in session.answers.changed, session.undo.indexChanged, session.editor.changed:
            signal.connect(self._refresh_drawing)
        for signal in controls.changed, runs.changed, session.data.changed, session.lesson.changed:
            signal.connect(self._refresh_training)

    def _refresh_drawing(self) -> None:
        session = self._session
        self.undo.setEnabled(session.undo.canUndo())
        self.redo.setEnabled(session.undo.canRedo())
        self.teach.setEnabled(bool(session.teachable))
        self.normalise.setChecked(session.answers.normalise)
        self.export_why.setEnabled(bool(session.answers.answer))

    def _refresh_training(self) -> None:
        controls, runs = self._session.controls, self._session.runs
        self.pause.setChecked(controls.paused)
        self.pause.setIconText("Resume" if controls.paused else "Pause")
        self.pause.setEnabled(controls.busy)
        self.stop.setEnabled(controls.busy)
        self.test_image.setEnabled(bool(self._session.data.dataset))
        self.copy_lesson.setEnabled(bool(self._session.lesson.lesson))
        self.remove_run.setEnabled(runs.selected not in (None, runs.reader))
        self.clear_runs.setEnabled(len(runs.entries) > 1)
        self.export_step.setEnabled(bool(runs.selected and runs.selected.last_step and not runs.moment))
        for action in self.save_lesson, self.export_curves:
            action.setEnabled(bool(runs.plotted))
        exports = self.export_heatmaps, self.export_confusion, self.export_history, self.export_weights
        uses = self.rename_run, self.plot_alone, self.reuse_settings, self.copy_command, self.save_model
        for action in *uses, *exports:
            action.setEnabled(bool(runs.selected))

    def _new(
        self, text: str, shortcut: str | Key = "", icon_name: str = "", tip: str = "", checkable: bool = False
    ) -> QAction:
        action = QAction(text, self, checkable=checkable, iconVisibleInMenu=False)
        action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS moves "Settings" to the application menu
        action.setShortcut(QKeySequence(shortcut))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({keys})" if tip and keys else tip)
        if icon_name:
            self._icons[action] = icon_name
        return action

    def _set_paused(self, paused: bool) -> None:
        if paused != self._session.controls.paused:
            self._session.controls.set_paused(paused)

    def _put_test_image(self) -> None:
        if dataset := self._session.data.dataset:
            self._session.sketch.put_example(dataset.test or dataset.digits)

    def _with_run(self, act: Callable[[Entry], None]) -> None:
        if entry := self._session.runs.selected:
            act(entry)

    def _reuse_settings(self, entry: Entry) -> None:
        self._session.controls.set_recipe(replace(entry.run.recipe))  # a copy: it is no lesson's run
        self.show_settings.setChecked(True)
