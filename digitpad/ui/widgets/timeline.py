"""The slider that rewinds a run."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle

HANDLE = 14  # as wide as window.qss makes it


class Timeline(QSlider):
    """A place for each checkpoint, and a last one for the run as it is now."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Timeline")
        self.setToolTip("Drag to see the weights and the answer at an earlier moment")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Jump to the click, as a video's timeline does, instead of moving by a page."""
        x = round(event.position().x() - HANDLE / 2)
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width() - HANDLE))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
