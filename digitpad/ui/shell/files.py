"""The commands that open and save files, the clipboard, and drops."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QAction, QGuiApplication, QImage

from digitpad.common.errors import InputError
from digitpad.common.wording import counted
from digitpad.storage import example_folder, exports, user_files
from digitpad.storage.lessons import MOST_RUNS, LessonRun, Page, copy_text, lesson_text
from digitpad.storage.sniffing import PICTURE_SUFFIXES
from digitpad.training.command import train_command
from digitpad.training.run import Run
from digitpad.ui.charts import figure
from digitpad.ui.charts.chart import Chart
from digitpad.ui.charts.confusion import ConfusionChart
from digitpad.ui.panels.actions import Actions
from digitpad.ui.panels.curves import CurvesPanel
from digitpad.ui.panels.tabs import TabsPanel
from digitpad.ui.shell.dialogs import Dialogs
from digitpad.ui.state.session import Session

MODELS = "Models (*.npz)"
LESSONS = "Lessons (*.toml)"
FIGURES = "PNG picture (*.png);;SVG drawing (*.svg)"
PICTURES = f"Pictures ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)})"
DATASETS = "Datasets (*.csv *.tsv *.txt *.gz *.npz *.npy *.parquet *ubyte)"


class Files:
    """It connects each such action to a dialog, and that to the work."""

    def __init__(
        self, session: Session, do: Actions, dialogs: Dialogs, curves: CurvesPanel, tabs: TabsPanel
    ) -> None:
        self._session, self._dialogs, self._curves = session, dialogs, curves
        slots: list[tuple[QAction, Callable[[], object]]] = [
            (do.open_picture, partial(dialogs.open_file, "Open a picture", PICTURES, session.page.open)),
            (do.open_model, partial(dialogs.open_file, "Open a model", MODELS, session.open_model)),
            (do.open_data, partial(dialogs.open_file, "Open a dataset", DATASETS, session.data.open)),
            (do.open_lesson, partial(dialogs.open_file, "Open a lesson", LESSONS, session.open_lesson)),
            (do.open_folder, partial(dialogs.open_folder, "Open a dataset's folder", session.data.open)),
            (do.edit_dataset, self._edit_dataset),
            (do.save_model, partial(self._save_run, "", MODELS, exports.save)),
            (do.export_history, partial(self._save_run, "-history", "CSV (*.csv)", exports.export_history)),
            (do.export_weights, self._export_weights),
            (do.export_heatmaps, partial(self._export, "heatmaps", tabs.weights.figure)),
            (do.export_curves, partial(self._export, "curves", curves.figure)),
            (do.export_confusion, self._export_confusion),
            (do.export_why, partial(self._export, "why", tabs.why.figure)),
            (do.export_step, partial(self._export, "step", tabs.step.figure)),
            (do.copy_lesson, self._copy_lesson),
            (do.save_lesson, self._save_lesson),
            (do.copy_command, self._copy_command),
            (do.copy_page, self._copy_page),
            (do.save_page, self._save_page),
            (do.add_page, self._add_page),
            (do.paste, lambda: self.take(QGuiApplication.clipboard().mimeData())),
        ]
        for action, slot in slots:
            action.triggered.connect(partial(self._attempt, slot))

    def take(self, content: QMimeData | None) -> None:
        """Open what was pasted or dropped."""
        paths = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        self._session.messages.retrying.emit()
        for path in paths:
            self._session.open(path)
        if paths:
            return
        image = QImage(content.imageData()) if content and content.hasImage() else QImage()
        if image.isNull():
            self._session.messages.failed.emit("That holds no picture, and no file on this computer.")
            return

        def pixels() -> object:
            rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
            return np.frombuffer(rgba.constBits(), np.uint8).reshape(rgba.height(), rgba.width(), 4).copy()

        self._session.page.open(pixels)

    def _attempt(self, act: Callable[[], object], *_: object) -> None:
        try:
            act()
        except InputError as error:
            self._session.messages.report(error)

    def _save(self, name: str, filters: str, write: Callable[[str], None]) -> None:
        self._dialogs.save_file(name, filters, lambda path: self._session.save(path, partial(write, path)))

    def _save_run(self, ending: str, filters: str, write: Callable[[Run, str], None]) -> None:
        if entry := self._session.runs.selected:
            self._save(entry.title + ending, filters, lambda path: write(entry.titled_run, path))

    def _export_weights(self) -> None:
        """Those on the screen, which are an earlier moment's if the run is rewound."""
        runs = self._session.runs
        if runs.selected and (model := runs.model):
            name = f"{runs.selected.title}{f'-step-{runs.moment.step}' if runs.moment else ''}-weights"
            self._save(
                name, "Text (*.txt)", lambda path: exports.write_text(path, exports.weights_text(model))
            )

    def _export(self, name: str, make: Callable[[], Chart | None]) -> None:
        def save(path: str) -> None:
            if not (chart := make()):
                raise InputError("There is nothing to export: that view is empty.")
            self._session.save(path, figure.render(chart, path))

        entry = self._session.runs.selected
        self._dialogs.save_file(f"{entry.title}-{name}" if entry else name, FIGURES, save)

    def _export_confusion(self) -> None:
        runs = self._session.runs
        if (entry := runs.selected) and (model := runs.model):
            self._export("confusion", lambda: ConfusionChart(self._session.testing.now(entry, model)))

    def _edit_dataset(self) -> None:
        user_files.make_folder(home := example_folder.home())
        self._dialogs.open_folder(
            "Choose a dataset's folder", lambda path: self._session.editor.open(Path(path)), home
        )

    def _copy_lesson(self) -> None:
        if lesson := self._session.lesson.lesson:
            self._save("my-lesson", LESSONS, lambda path: exports.write_text(path, copy_text(lesson)))

    def _save_lesson(self) -> None:
        plotted = self._session.runs.plotted
        sources = {
            entry.run.data.path if entry.run.data.path or entry.run.data.is_bundled else None
            for entry in plotted
        }
        if len(plotted) > MOST_RUNS or len(sources) > 1 or (dataset := sources.pop()) is None:
            raise InputError(
                f"A lesson takes up to {MOST_RUNS} runs, all trained on MNIST or all on the same file."
            )
        page = Page(
            "My lesson",
            "Say here what to look at.",
            axis=self._curves.axis.currentData(),
            log_loss=self._curves.log_loss.isChecked(),
            compare=bool(self._session.runs.compared),
            run=tuple(LessonRun(entry.title, entry.run.repeating_recipe) for entry in plotted),
        )
        self._save("my-lesson", LESSONS, lambda path: exports.write_text(path, lesson_text(page, dataset)))

    def _copy_page(self) -> None:
        page = self._session.page
        QGuiApplication.clipboard().setText(page.transcript.text)
        page.mark_saved(page.transcript)
        self._session.messages.told.emit("Copied the text.")

    def _save_page(self) -> None:
        def save(path: str) -> None:
            transcript = page.transcript
            self._session.save(
                path, partial(exports.write_rows, path, transcript.rows), partial(page.mark_saved, transcript)
            )

        page = self._session.page
        self._dialogs.save_file(Path(page.picture.name).stem if page.picture else "page", "CSV (*.csv)", save)

    def _add_page(self) -> None:
        def add(path: str) -> None:
            def done() -> None:
                session.page.mark_saved(transcript)
                doubted = (
                    f" Left out {len(session.page.doubts)} that are still in doubt."
                    if session.page.doubts
                    else ""
                )
                session.messages.told.emit(f"Added {counted(len(examples), 'digit')} to {path}.{doubted}")
                session.data.open(path)

            transcript = session.page.transcript
            examples = [
                (mark.text, mark.image)
                for mark in transcript.marks
                if mark.image is not None and not mark.doubt
            ]
            session.jobs.write(partial(example_folder.add_once, Path(path), examples), done)

        session, suggested = self._session, example_folder.home() / "My digits"
        user_files.make_folder(suggested)
        self._dialogs.open_folder("Choose the dataset's folder, or make a new one", add, suggested)

    def _copy_command(self) -> None:
        if entry := self._session.runs.selected:
            QGuiApplication.clipboard().setText(command := train_command(entry.run))
            self._session.messages.told.emit(f"Copied: {command}")
