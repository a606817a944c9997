"""The window's dealings with the outside: file dialogs, the clipboard and drops."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from digitpad.cli.settings import train_command
from digitpad.learn.run import Run
from digitpad.storage import exports
from digitpad.storage.files import write_atomically
from digitpad.ui import figures
from digitpad.ui.state.runs import Entry
from digitpad.ui.state.session import PICTURE_SUFFIXES

if TYPE_CHECKING:
    from digitpad.ui.window import Window

MODELS = "Models (*.npz)"
LESSONS = "Lessons (*.toml)"
FIGURES = "PNG picture (*.png);;SVG drawing (*.svg)"
PICTURES = f"Pictures ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)})"
DATASETS = "Datasets (*.csv *.tsv *.txt *.gz *.npz *ubyte)"


class Files(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        do, session = window.do, window.session
        self._folder = ""
        for action, slot in [
            (
                do.open_picture,
                lambda: self._ask_to_open("Open a picture", PICTURES, session.pad.open_picture),
            ),
            (do.open_model, lambda: self._ask_to_open("Open a model", MODELS, session.open_model)),
            (do.open_data, lambda: self._ask_to_open("Open a dataset", DATASETS, session.data.open)),
            (do.open_folder, lambda: self._ask_to_open("Open a folder of digits", "", session.data.open)),
            (do.open_lesson, lambda: self._ask_to_open("Open a lesson", LESSONS, session.open_lesson)),
            (do.save_model, lambda: self._ask_to_save_run("", MODELS, session.save_model)),
            (do.export_heatmaps, lambda: self._ask_to_save_run("-heatmaps", FIGURES, self._export_heatmaps)),
            (do.export_curves, lambda: self._ask_to_save_run("-curves", FIGURES, self._export_curves)),
            (
                do.export_history,
                lambda: self._export_numbers("-history", "CSV (*.csv)", exports.export_history),
            ),
            (
                do.export_weights,
                lambda: self._export_numbers("-weights", "Text (*.txt)", exports.export_weights),
            ),
            (do.copy_lesson, self._copy_lesson),
            (do.copy_command, self._copy_command),
            (do.paste, lambda: self.take(QGuiApplication.clipboard().mimeData())),
        ]:
            action.triggered.connect(slot)

    def take(self, content: QMimeData | None) -> None:
        """Open what was pasted or dropped."""
        paths = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        self._window.messages.error.hide()
        for path in paths:
            self._session.open(path)
        if paths:
            return
        image = QImage(content.imageData()) if content and content.hasImage() else QImage()
        if image.isNull():
            self._session.jobs.failed.emit("That holds no picture, and no file on this computer.")
            return

        def pixels() -> object:
            rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
            return np.frombuffer(rgba.constBits(), np.uint8).reshape(rgba.height(), rgba.width(), 4).copy()

        self._session.pad.open_picture(pixels)

    def _ask(self, title: str, filters: str, chosen: Callable[[str], None]) -> QFileDialog:
        def finish(path: str) -> None:
            self._folder = str(Path(path).parent)
            self._window.messages.error.hide()  # it was about an earlier try
            chosen(path)

        dialog = QFileDialog(self._window, title, self._folder, filters)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(finish)
        return dialog

    def _ask_to_open(self, title: str, filters: str, chosen: Callable[[str], None]) -> None:
        dialog = self._ask(title, f"{filters};;All files (*)" if filters else "", chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile if filters else QFileDialog.FileMode.Directory)
        dialog.open()

    def _ask_to_save(self, name: str, filters: str, chosen: Callable[[str], None]) -> None:
        def suffix(name_filter: str) -> str:
            return name_filter.split("*.")[1].split(")")[0]

        dialog = self._ask("Save", filters, chosen)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix(filters))  # the dialog adds it before it asks about overwriting
        dialog.filterSelected.connect(lambda name_filter: dialog.setDefaultSuffix(suffix(name_filter)))
        dialog.selectFile("".join(letter if letter.isalnum() else "-" for letter in name.lower()))
        dialog.open()

    def _ask_to_save_run(self, ending: str, filters: str, save: Callable[[Entry, str], None]) -> None:
        if entry := self._session.runs.selected:
            self._ask_to_save(entry.title + ending, filters, lambda path: save(entry, path))

    def _export_numbers(self, ending: str, filters: str, export: Callable[[Run, str], None]) -> None:
        jobs = self._session.jobs
        self._ask_to_save_run(
            ending, filters, lambda entry, path: jobs.write(path, lambda: export(entry.run, path))
        )

    def _export_heatmaps(self, entry: Entry, path: str) -> None:
        panel, moment = self._window.weights, self._session.runs.moment
        grids = [panel.grid] if panel.other_grid.isHidden() else [panel.other_grid, panel.grid]
        title = "" if len(grids) > 1 else entry.title + (f", step {moment.step:,}" if moment else "")
        self._session.jobs.write(path, figures.render(figures.heatmaps_figure(grids, title), path))

    def _export_curves(self, _: Entry, path: str) -> None:
        figure = figures.curves_figure(self._session.runs.plotted, list(self._window.curves.plots))
        self._session.jobs.write(path, figures.render(figure, path))

    def _copy_lesson(self) -> None:
        if lesson := self._session.lesson:
            jobs = self._session.jobs
            self._ask_to_save(
                "my-lesson",
                LESSONS,
                lambda path: jobs.write(path, lambda: write_atomically(path, lesson.path.read_bytes())),
            )

    def _copy_command(self) -> None:
        if entry := self._session.runs.selected:
            QGuiApplication.clipboard().setText(command := train_command(entry.run))
            self._session.jobs.told.emit(f"Copied: {command}")
