"""An open page: its picture with a box on each digit, and its text beside that."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QImage, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from digitpad.common.errors import InputError
from digitpad.common.wording import counted
from digitpad.reader.transcript import Box
from digitpad.ui.charts.chart import to_image
from digitpad.ui.panels.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.controls import Line, button, described, label
from digitpad.ui.widgets.layout import Card, column, row
from digitpad.ui.widgets.page_view import DIGIT_KEYS, DOUBTED, PageView

ADVICE = (
    "Tab goes to the next doubt. Type a digit to correct it, Enter to confirm, Del to remove. "
    "Drag round a missed digit."
)


class PagePanel(Card):
    """The picture and the text show the same chosen mark."""

    def __init__(self, session: Session, do: Actions) -> None:
        super().__init__()
        self._session, self._page = session, session.page
        self.heading, self.view = Line(muted=False), PageView()
        self.text = described(QPlainTextEdit(readOnly=True), name="The text that was read")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.back = button(
            "Back to plots", lambda: do.show_page.setChecked(False), tip="View › Page brings the page back"
        )
        tools = [
            button(action.text(), action.trigger) for action in (do.copy_page, do.save_page, do.add_page)
        ]
        self.setLayout(
            column(
                row(self.heading, self.back, button("Close page", self._page.close)),
                (row((self.view, 5), (column(*tools, (self.text, 1)), 2), spacing=10), 1),
                label(ADVICE, "muted", wrap=True),
                margin=10,
            )
        )
        self.view.clicked.connect(self._page.choose)
        self.view.dragged.connect(self._add)
        self.view.typed.connect(self._act_on_key)
        self._page.opened.connect(self._show_picture)
        self._page.changed.connect(self.refresh)
        self.setFocusProxy(self.view)
        self._show_picture()
        self.refresh()

    def changeEvent(self, _: object) -> None:
        if self.isVisible():
            self.refresh()  # the theme or the zoom has changed

    def refresh(self) -> None:
        page, transcript = self._page, self._page.transcript
        if not page.picture:
            return
        digits = counted(sum(mark.is_digit for mark in transcript.marks), "digit")
        self.heading.set_text(f"{page.picture.name}: {digits}, {len(page.doubts) or 'none'} in doubt")
        self.view.set_marks(transcript.marks, page.chosen)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(self.fontMetrics().height())
        self.text.document().setDefaultFont(font)
        if self.text.toPlainText() != transcript.text:
            self.text.setPlainText(transcript.text)

        ends = np.cumsum([len(prefix) + 1 for prefix in transcript.prefixes]).tolist()
        selections = [self._highlight(ends[index], DOUBTED, "#ffffff") for index in page.doubts]
        if page.chosen is not None:
            selections.append(
                self._highlight(ends[page.chosen], current_theme().accent, current_theme().on_accent)
            )
            cursor = self.text.textCursor()
            cursor.setPosition(ends[page.chosen])
            self.text.setTextCursor(cursor)  # which scrolls to it
        self.text.setExtraSelections(selections)

    def _highlight(self, end: int, background: str, foreground: str) -> QTextEdit.ExtraSelection:
        selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.text.document())
        cursor.setPosition(end - 1)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        selection.cursor = cursor
        selection.format.setBackground(QColor(background))
        selection.format.setForeground(QColor(foreground))
        return selection

    def _show_picture(self) -> None:
        self.view.set_image(to_image(self._page.picture.pixels) if self._page.picture else QImage())

    def _add(self, box: Box) -> None:
        try:
            self._page.add(box)
        except InputError:
            self._session.messages.told.emit("There is no ink in that box.")

    def _correct(self, digit: int | None = None) -> None:
        before = self._page.transcript.marks
        self._page.correct(digit)
        pairs = zip(before, self._page.transcript.marks, strict=True)
        if followed := sum(old.text != new.text and not new.checked for old, new in pairs):
            self._session.messages.undoable.emit(
                f"Also changed {counted(followed, 'look-alike')} on the page."
            )

    def _act_on_key(self, key: int) -> None:
        page = self._page
        match key:
            case Qt.Key.Key_Tab | Qt.Key.Key_Backtab if not page.doubts:
                self.focusNextPrevChild(key == Qt.Key.Key_Tab)
            case Qt.Key.Key_Tab | Qt.Key.Key_Backtab:
                page.choose_next(1 if key == Qt.Key.Key_Tab else -1, page.doubts)
            case Qt.Key.Key_Right | Qt.Key.Key_Left:
                page.choose_next(1 if key == Qt.Key.Key_Right else -1)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self._correct()
            case Qt.Key.Key_Delete | Qt.Key.Key_Backspace:
                page.remove()
            case _:
                self._correct(DIGIT_KEYS.index(key))
