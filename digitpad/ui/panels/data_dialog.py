"""The open dataset: its counts and some images of each class, so that a misread file is plain at once."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QHeaderView, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from digitpad.common.arrays import SIDE
from digitpad.common.errors import InputError
from digitpad.common.wording import counted
from digitpad.model.classes import clean_name
from digitpad.ui.charts.chart import RIGHT, to_image
from digitpad.ui.panels.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.controls import button, label
from digitpad.ui.widgets.layout import STRETCH, column, row

SAMPLES = 10
MOST_NOTES = 500


class DataDialog(QDialog):
    """A row for each class. Its name can be edited, and new runs then use that."""

    def __init__(self, parent: QWidget, session: Session, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Dataset")
        self._data, self._editor = session.data, session.editor
        self.summary, self.hint = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setAccessibleName("Notes on how the data was read")
        self.notes.setMaximumHeight(5 * self.fontMetrics().height())
        self.table = QTableWidget(0, 4)
        self.table.setAccessibleName("Classes")
        self.table.setHorizontalHeaderLabels(["Class", "Training", "Test", "Samples"])
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setShowGrid(False)
        buttons = row(
            button("Open a file…", actions.open_data.trigger),
            button("Open a folder…", actions.open_folder.trigger),
            button("Use MNIST", lambda: self._data.use(None)),
            STRETCH,
            button("Close", self.close),
        )
        self.setLayout(
            column(self.summary, (self.table, 1), self.hint, self.notes, buttons, spacing=10, margin=14)
        )
        self.resize(QSize(42, 34) * self.fontMetrics().height())
        self.table.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        self._data.changed.connect(self.refresh)

    def showEvent(self, _: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible() or not (dataset := self._data.dataset):
            return
        train, is_own = dataset.train_indices, dataset is not self._data.mnist and not self._editor.folder
        self.summary.setText(
            f"{dataset.name}: {counted(len(dataset.classes), 'class')}, "
            f"{len(train):,} images to train on, and {len(dataset.test):,} to test on"
        )
        self.hint.setText("Double-click a class to rename it for new runs." if is_own else "")
        notes = [dataset.split_note, *dataset.notes[:MOST_NOTES]]
        notes += [f"And {len(dataset.notes) - MOST_NOTES:,} more."] if len(dataset.notes) > MOST_NOTES else []
        self.notes.setPlainText("\n".join(filter(None, notes)))
        self.notes.setVisible(any(notes))

        labels, test_counts = dataset.digits.labels[train], dataset.test.counts
        side = max(SIDE, round(2.2 * self.fontMetrics().height()))
        self.table.verticalHeader().setDefaultSectionSize(side + 2)
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(dataset.classes))
            for index, name in enumerate(dataset.classes):
                members = train[labels == index]
                items = [
                    QTableWidgetItem(text)
                    for text in (name, f"{len(members):,}", f"{test_counts[index]:,}", "")
                ]
                if len(members):
                    strip = QPixmap.fromImage(
                        to_image(np.hstack(list(dataset.digits.images[members[:SAMPLES]])))
                    )
                    smooth = Qt.TransformationMode.SmoothTransformation
                    items[-1].setData(Qt.ItemDataRole.DecorationRole, strip.scaledToHeight(side, smooth))
                for place, item in enumerate(items):
                    if place or not is_own:
                        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    if place:
                        item.setTextAlignment(RIGHT)
                    self.table.setItem(index, place, item)

    def _rename(self) -> None:
        items = (self.table.item(index, 0) for index in range(self.table.rowCount()))
        try:
            self._data.rename_classes(tuple(clean_name(item.text()) for item in items if item))
        except InputError as error:
            self.refresh()
            self.hint.setText(f"Not renamed: {error}")
