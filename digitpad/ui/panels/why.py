"""Why this answer: the evidence over the model's view, and the arithmetic of softmax."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.basics import quantile
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.canvas import Picture
from digitpad.ui.widgets.kit import CENTRE, Line, column, row
from digitpad.ui.widgets.working import Working


class WhyPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.heading, self.sum = Line(muted=False, align=CENTRE), Line(align=CENTRE)
        self.picture, self.working = Picture("The evidence for the answer and for its rival"), Working()
        self.picture.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setLayout(
            column(
                self.heading,
                (row((self.picture, 2), (self.working, 3), spacing=12), 1),
                self.sum,
                spacing=4,
                margin=4,
            )
        )
        self.working.clicked.connect(session.pad.set_rival)
        session.pad.changed.connect(lambda: session.turns.take(self.refresh))

    def showEvent(self, _: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        pad, entry = self._session.pad, self._session.runs.selected
        for widget in self.picture, self.working, self.sum:
            widget.setVisible(bool(pad.answer))
        if not (answer := pad.answer):
            self.heading.set_text("Draw a digit, and this shows why it gets its answer.")
            return
        digit, rival, evidence = answer.digit, pad.rival, answer.evidence(pad.rival)
        speaker = entry.title if entry and answer is pad.run_answer else "Reader"
        self.heading.set_text(
            f"{speaker}: blue counts for {digit}, red for {rival}. Click a row to change the rival."
        )
        ink = evidence.pixels
        self.sum.set_text(
            f"blue {ink[ink > 0].sum():+.2f}, red {ink[ink < 0].sum():+.2f}, biases {evidence.bias:+.2f}: "
            f"{digit} scores {ink.sum() + evidence.bias:.2f} more than {rival}"
        )
        # Where the evidence is weak, the ink shows through in grey.
        strength = ink / (quantile(abs(ink), 0.99) or 1)
        grey = (0.3 * answer.view / 255 * (1 - abs(strength).clip(max=1)))[..., None]
        self.picture.set_pixels((current_theme().shade(strength) * (1 - grey) + 128 * grey).astype(np.uint8))
        self.working.set_answer(answer, rival)
