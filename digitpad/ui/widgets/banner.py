"""A card that says something: a lesson, a message, or a job's progress."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton

from digitpad.ui.widgets.kit import STRETCH, Card, column, label, row


class Banner(Card):
    dismissed = Signal()

    def __init__(self, role: str, button_text: str, upright: bool = False) -> None:
        super().__init__(role)
        self.heading, self.text = label(role="heading", wrap=True), label(wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.button = QPushButton(button_text)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for part in self.heading, self.text:  # a long path must not widen the window
            part.setMinimumWidth(1)
        words = column(self.heading, self.text, self.progress, spacing=4)
        if upright:
            self.setLayout(column(words, row(STRETCH, self.button), margin=10))
        else:
            self.setLayout(row((words, 1), self.button, spacing=12, margin=10))
        self.button.clicked.connect(self.hide)
        self.button.clicked.connect(self.dismissed)
        self.hide()

    def say(self, text: str, heading: str = "", share: float | None = None) -> None:
        self.heading.setText(heading[:120])
        self.heading.setVisible(bool(heading))
        self.text.setText(text[:1000])
        self.progress.setVisible(share is not None)
        self.progress.setValue(round(1000 * (share or 0)))
        self.show()
