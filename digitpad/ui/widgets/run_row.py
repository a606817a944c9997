"""One row of the list of runs: a tick box in its colour, its title and result, and its details below."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.kit import LEFT, RIGHT, write

Index = QModelIndex | QPersistentModelIndex
INDENT, PADDING = 24, 5


@dataclass(frozen=True)
class Facts:
    colour: str
    result: str
    details: str


class RunRow(QStyledItemDelegate):
    FACTS = Qt.ItemDataRole.UserRole

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, _: QStyleOptionViewItem, index: Index) -> QSize:
        metrics, room = self._view.fontMetrics(), self._view.viewport().width() - INDENT - PADDING
        details = metrics.boundingRect(
            QRect(0, 0, room, 0), Qt.TextFlag.TextWordWrap, index.data(self.FACTS).details
        )
        return QSize(1, metrics.height() + details.height() + 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, facts, metrics = current_theme(), index.data(self.FACTS), self._view.fontMetrics()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(theme.accent if self._view.hasFocus() else theme.tint))
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

        # The box lies where the style has its tick box, so that Qt's own clicks and keys work on it.
        ticked = Qt.CheckState(index.data(Qt.ItemDataRole.CheckStateRole)) == Qt.CheckState.Checked
        box = QRectF(PADDING, QRectF(option.rect).center().y() - 6, 12, 12)
        painter.setPen(QPen(QColor(facts.colour), 1.5))
        painter.setBrush(QColor(facts.colour if ticked else theme.card))
        painter.drawRoundedRect(box, 3, 3)
        write(painter, box, "✓" * ticked, theme.card)

        text = QRectF(option.rect).adjusted(INDENT, PADDING, -PADDING, -PADDING)
        top = QRectF(text.left(), text.top(), text.width(), metrics.height())
        room = int(top.width()) - metrics.horizontalAdvance(facts.result) - PADDING
        write(
            painter,
            top,
            metrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, room),
            theme.text,
            LEFT,
        )
        write(painter, top, facts.result, theme.text, RIGHT)
        painter.setPen(QColor(theme.muted))
        painter.drawText(text.adjusted(0, top.height(), 0, 0), Qt.TextFlag.TextWordWrap, facts.details)
        painter.restore()
