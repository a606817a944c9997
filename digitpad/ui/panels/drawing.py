"""The left-hand side: the canvas, and the answer beneath it."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QPushButton, QSizePolicy

from digitpad.learn.answer import Answer
from digitpad.ui.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.bars import Bars
from digitpad.ui.widgets.canvas import Canvas, Picture
from digitpad.ui.widgets.kit import (
    CENTRE,
    STRETCH,
    Card,
    Line,
    button,
    column,
    described,
    label,
    literal,
    row,
    shortened,
)


class DrawingPanel(Card):
    why_wanted = Signal()

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions, pad = session, actions, session.pad
        line = self.fontMetrics().height()

        self.canvas, self.bars, self.note = Canvas(), Bars(), Line(align=CENTRE)
        self.view = Picture("What the model sees")
        self.view.setToolTip("The 28×28 image that the model is given")
        self.view.setFixedSize(84, 84)
        self.answer = label()
        self.answer.setObjectName("answer")
        self.answer.setAccessibleName("Answer")
        self.answer.setAlignment(CENTRE)
        font = self.answer.font()
        font.setPixelSize(round(3.8 * line))
        self.answer.setFont(font)
        self.answer.setFixedSize(84, 5 * line)

        self.reader_side = self._side("The accurate model that ships with digitpad, and that you can teach")
        self.run_side = self._side("The selected run, at the moment that the timeline shows")
        sides = QButtonGroup(self)
        sides.addButton(self.reader_side)
        sides.addButton(self.run_side)
        self.normalise = described(QCheckBox("Normalise"), actions.normalise.toolTip())
        self.why = described(QPushButton("Why?"), "See the evidence for this answer")
        self.teach = described(QPushButton("Wrong? It is a…"), actions.teach.toolTip())
        self.teach.setMenu(actions.teach_menu)

        tools = [
            actions.eraser,
            actions.undo,
            actions.redo,
            STRETCH,
            actions.test_digit,
            actions.open_picture,
        ]
        self.setLayout(
            column(
                row(
                    *(button(tool) if tool else STRETCH for tool in tools),
                    button(actions.clear, with_text=True),
                    spacing=2,
                ),
                (self.canvas, 1),
                row(self.reader_side, self.run_side),
                row(self.answer, self.bars),
                self.note,
                row(
                    self.view,
                    column(label("What the model sees", "muted"), self.normalise, row(self.why, self.teach)),
                    spacing=10,
                ),
                margin=10,
            )
        )

        self.canvas.pressed.connect(pad.press)
        self.canvas.moved.connect(pad.move)
        self.canvas.released.connect(pad.release)
        self.reader_side.clicked.connect(lambda: pad.set_reader_speaks(True))
        self.run_side.clicked.connect(lambda: pad.set_reader_speaks(False))
        self.normalise.clicked.connect(pad.set_normalise)
        self.bars.clicked.connect(pad.set_rival)
        self.bars.clicked.connect(self.why_wanted)
        self.why.clicked.connect(self.why_wanted)
        actions.teach.triggered.connect(self.teach.showMenu)
        actions.eraser.toggled.connect(self.refresh)
        pad.changed.connect(self.refresh)
        session.runs.changed.connect(self._refresh_sides)

    def refresh(self) -> None:
        pad, theme, entry = self._session.pad, current_theme(), self._session.runs.selected
        answer, text = pad.answer, self._words(pad.answer)
        colour = theme.runs[entry.colour] if entry and answer is pad.run_answer else theme.text
        colour = theme.muted if "?" in text else colour
        self.canvas.set_pixels(pad.drawing.cells)
        self.canvas.erasing = self._actions.eraser.isChecked()
        self.view.set_pixels(answer.image if answer else None)
        self.bars.set_probabilities(answer.probabilities if answer else None, colour)
        self.answer.setText(text)
        palette = self.answer.palette()
        if palette.color(QPalette.ColorRole.WindowText) != (ink := QColor(colour)):
            palette.setColor(QPalette.ColorRole.WindowText, ink)
            self.answer.setPalette(palette)
        self.note.set_text(self._note())
        self.normalise.setChecked(pad.normalise)
        self.why.setEnabled(bool(answer))
        self.teach.setEnabled(pad.can_teach)
        self._refresh_sides()

    def _refresh_sides(self) -> None:
        pad, entry = self._session.pad, self._session.runs.selected
        title = shortened(entry.title, 15) if entry else "No run yet"
        for side, name, answer in (
            (self.reader_side, "Reader", pad.reader_answer),
            (self.run_side, title, pad.run_answer),
        ):
            side.setText(literal(f"{name}:  {self._words(answer)}" if answer else name))
        self.run_side.setEnabled(bool(entry))
        (self.run_side if entry and not pad.reader_speaks else self.reader_side).setChecked(True)

    def _words(self, answer: Answer | None) -> str:
        # A digit that is still being drawn is not doubted.
        return f"{answer.digit}{'?' * (answer.doubt and self._session.pad.pen_at is None)}" if answer else ""

    def _note(self) -> str:
        pad = self._session.pad
        if pad.taught_as is not None:
            return f"Learned as {pad.taught_as}. Undo takes that back."
        if pad.answer and pad.answer.strange and pad.settled:
            return "That does not look like a digit."
        if pad.answer and pad.drawing.label is not None:
            return f"{'An edited' if pad.drawing.touched else 'A'} test image, labelled {pad.drawing.label}."
        if pad.answer and pad.answer.doubt and pad.settled:
            return f"Not sure: it might be {pad.answer.ranking[1]}."
        return ""

    def _side(self, tip: str) -> QPushButton:
        side = described(QPushButton(), tip)
        side.setCheckable(True)
        side.setProperty("role", "side")
        side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return side
