"""A card that says something: a message, or a job's progress."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar

from digitpad.ui.widgets.controls import button, label
from digitpad.ui.widgets.layout import Card, column, row

LONGEST_TEXT = 1000


class Banner(Card):
    """Some text and one button, which also hides it."""

    pressed = Signal()

    def __init__(self, role: str, button_text: str) -> None:
        super().__init__(role)
        self.text, self.progress = label(wrap=True), QProgressBar(textVisible=False, maximum=1000)
        self.button = button(button_text, self.hide)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(1)  # a long path must not widen the window
        self.setLayout(
            row((column(self.text, self.progress, spacing=4), 1), self.button, spacing=12, margin=10)
        )
        self.button.clicked.connect(self.pressed)
        self.hide()

    def say(self, text: str, share: float | None = None) -> None:
        self.text.setText(text[:LONGEST_TEXT])
        self.progress.setVisible(share is not None)
        self.progress.setValue(round(1000 * (share or 0)))
        self.show()
