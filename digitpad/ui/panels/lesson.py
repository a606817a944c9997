"""A lesson's words, and the line that offers the first lesson to a newcomer."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from digitpad.ui.state.lesson import LessonPlayer
from digitpad.ui.widgets.controls import button, label
from digitpad.ui.widgets.layout import STRETCH, Card, column, row


class LessonCard(Card):
    """The page's title and text, with Back and Next if the lesson has several."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__("notice")
        self._player = player
        self.place, self.heading, self.text = (
            label(role="muted"),
            label(role="heading", wrap=True),
            label(wrap=True),
        )
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for part in self.place, self.heading, self.text:  # a long word must not widen the window
            part.setMinimumWidth(1)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setObjectName("lesson")
        scroller.setWidget(self.text)
        self.back = button("Back", lambda: player.turn_to(player.number - 1))
        self.next = button("Next", lambda: player.turn_to(player.number + 1), "primary")
        self.end = button("End lesson", player.end)
        buttons = row(self.end, STRETCH, self.back, self.next, spacing=4)
        self.setLayout(column(self.place, self.heading, (scroller, 1), buttons, margin=10))
        player.changed.connect(self.refresh)

    def refresh(self) -> None:
        if (lesson := self._player.lesson) and (page := self._player.page):
            number, count = self._player.number + 1, len(lesson.pages)
            self.place.setText(f"Page {number} of {count}")
            self.heading.setText((page.title or lesson.title)[:120])
            self.text.setText(page.text)
            for part in self.place, self.back, self.next:
                part.setVisible(count > 1)
            self.back.setEnabled(number > 1)
            self.next.setEnabled(number < count)


class Offer(QWidget):
    """One quiet line, until it is taken up or dismissed."""

    accepted = Signal()
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.take = button("Take the first lesson", self.accepted.emit, "link")
        self.dismiss = button("No thanks", self.dismissed.emit, "link")
        about = label("New to machine learning? See how a model learns, in five minutes.", "muted")
        self.setLayout(row(STRETCH, about, self.take, self.dismiss, STRETCH))
