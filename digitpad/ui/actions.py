"""Every command of the window, with its words, icon and shortcut, and when it is available."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from digitpad.basics import DIGITS
from digitpad.ui.state.runs import Entry
from digitpad.ui.state.session import Session
from digitpad.ui.theme import Theme, icon

Key = QKeySequence.StandardKey


class Actions(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session, pad, controls = session, session.pad, session.controls
        self._icons: dict[QAction, str] = {}
        new = self._new

        self.train = new("&Train", "Ctrl+R", "train", "Start a new run with this recipe")
        self.pause = new("&Pause", "Ctrl+P", "pause", "Pause the training, or go on", checkable=True)
        self.step = new("St&ep", "Ctrl+.", "step", "Take one step of training")
        self.stop = new("&Stop", "Esc", "stop", "End this run, and keep its model")
        self.auto_train = new("Train Classic at &Launch", checkable=True)
        self.rename_run = new("Re&name Run", "F2", "rename", "Rename this run")
        self.remove_run = new("Re&move Run", "", "clear", "Remove this run from the list")
        self.plot_alone = new("Plot &Only This Run")
        self.reuse_settings = new("&Use This Run's Settings")
        self.copy_command = new(
            "&Copy Command", "Ctrl+Shift+C", "command", "Copy the command that repeats this run"
        )

        self.undo = new("&Undo", Key.Undo, "undo", "Undo")
        self.redo = new("&Redo", Key.Redo, "redo", "Redo")
        self.clear = new("&Clear", "Del", "clear", "Clear the canvas")
        self.eraser = new("&Eraser", "E", "eraser", "Eraser; the right button erases too", checkable=True)
        self.test_digit = new("Random Test &Digit", "R", "dice", "Put a random test digit on the canvas")
        self.paste = new("&Paste Picture", Key.Paste)
        self.normalise = new(
            "&Normalise Drawing",
            "N",
            "",
            "Centre and scale the drawing, as MNIST's digits were",
            checkable=True,
        )
        self.teach = new("&Wrong? It Is a…", "T", "", "Teach the reader what this drawing is")
        self.show_taught = new("&Taught Digits…")

        self.open_picture = new("Open &Picture…", Key.Open, "picture", "Open a picture of a digit")
        self.open_model = new("Open &Model…", "Ctrl+Shift+O")
        self.open_data = new("Open &Dataset…", "Ctrl+D")
        self.open_folder = new("Open Dataset &Folder…", "Ctrl+Shift+D")
        self.open_lesson = new("&Open Lesson…")
        self.copy_lesson = new("&Save a Copy of This Lesson…")
        self.save_model = new("&Save Model…", Key.Save, "save", "Save this run as a model file")
        self.export_heatmaps = new("&Heatmaps as PNG or SVG…")
        self.export_curves = new("&Curves as PNG or SVG…")
        self.export_history = new("H&istory as CSV…")
        self.export_weights = new("&Weights as Text…")
        self.quit = new("&Quit", "Ctrl+Q")
        self.show_data = new("&Dataset", "", "data", "See the open dataset, or open another")
        self.show_settings = new(
            "&Settings", "Ctrl+,", "settings", "Show the recipe's settings", checkable=True
        )
        self.show_runs = new("&Runs", "Ctrl+L", "runs", "Show the list of runs", checkable=True)
        self.about = new("&About digitpad")

        for name, action in vars(self).items():
            if isinstance(action, QAction):
                action.setObjectName(name)
        self.clear.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self.teach_menu = QMenu(window)
        for digit in range(DIGITS):
            self.teach_menu.addAction(f"&{digit}", partial(pad.teach, digit))

        self.pause.toggled.connect(self._set_paused)
        self.normalise.triggered.connect(pad.set_normalise)
        for action, slot in [
            (self.step, controls.step),
            (self.stop, controls.stop),
            (self.undo, pad.undo),
            (self.redo, pad.redo),
            (self.clear, pad.clear),
            (self.test_digit, self._put_test_digit),
            (self.remove_run, lambda: self._with_run(controls.remove)),
            (self.plot_alone, lambda: self._with_run(session.runs.plot_alone)),
            (self.reuse_settings, lambda: self._with_run(self._reuse_settings)),
        ]:
            action.triggered.connect(slot)
        # On a blank canvas, the eraser would only puzzle.
        self.clear.triggered.connect(lambda: self.eraser.setChecked(False))
        pad.changed.connect(self._refresh_drawing)
        for signal in controls.changed, session.runs.changed, session.data.changed, session.lesson_changed:
            signal.connect(self._refresh_training)

    def refresh(self, theme: Theme) -> None:
        for action, name in self._icons.items():
            action.setIcon(icon(name, theme.on_accent if action is self.train else theme.text))
        self._refresh_drawing()
        self._refresh_training()

    def _refresh_drawing(self) -> None:
        pad = self._session.pad
        self.undo.setEnabled(pad.can_undo)
        self.redo.setEnabled(pad.can_redo)
        self.teach.setEnabled(pad.can_teach)
        self.normalise.setChecked(pad.normalise)

    def _refresh_training(self) -> None:
        controls, runs = self._session.controls, self._session.runs
        self.pause.setChecked(controls.paused)
        self.pause.setIconText("Resume" if controls.paused else "Pause")
        self.pause.setEnabled(controls.busy)
        self.stop.setEnabled(controls.busy)
        self.test_digit.setEnabled(bool(self._session.data.dataset))
        self.copy_lesson.setEnabled(bool(self._session.lesson))
        self.remove_run.setEnabled(runs.selected not in (None, runs.reader))
        exports = self.export_heatmaps, self.export_curves, self.export_history, self.export_weights
        uses = self.rename_run, self.plot_alone, self.reuse_settings, self.copy_command, self.save_model
        for action in *uses, *exports:
            action.setEnabled(bool(runs.selected))

    def _new(
        self, text: str, shortcut: str | Key = "", icon_name: str = "", tip: str = "", checkable: bool = False
    ) -> QAction:
        action = QAction(text, self, checkable=checkable, iconVisibleInMenu=False)
        action.setShortcut(QKeySequence(shortcut))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({keys})" if tip and keys else tip)
        if icon_name:
            self._icons[action] = icon_name
        return action

    def _set_paused(self, paused: bool) -> None:
        if paused != self._session.controls.paused:
            self._session.controls.set_paused(paused)

    def _put_test_digit(self) -> None:
        if dataset := self._session.data.dataset:
            self._session.pad.put_digit(dataset.parts[1] or dataset.digits)

    def _with_run(self, act: Callable[[Entry], None]) -> None:
        if entry := self._session.runs.selected:
            act(entry)

    def _reuse_settings(self, entry: Entry) -> None:
        self._session.controls.set_recipe(replace(entry.run.recipe))  # a copy: it is no lesson's run
        self.show_settings.setChecked(True)
