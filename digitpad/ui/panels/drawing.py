"""The left-hand side: the canvas, and the answer beneath it."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QPushButton, QSizePolicy

from digitpad.model.answer import Answer
from digitpad.ui.charts.bars import BarChart
from digitpad.ui.charts.chart import CENTRE
from digitpad.ui.panels.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.answer_label import AnswerLabel
from digitpad.ui.widgets.canvas import Canvas, Picture
from digitpad.ui.widgets.chart_view import ChartView
from digitpad.ui.widgets.class_menu import ClassMenu
from digitpad.ui.widgets.controls import Line, button, described, label, literal, tool_button
from digitpad.ui.widgets.layout import STRETCH, Card, column, row

TEXT_SHARE = 0.8  # of a side's width; its text is wider when it is bold


class DrawingPanel(Card):
    """The canvas, the switch between the two models, the answer, its bars, and what the model sees."""

    why_wanted = Signal()

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions, self._answers = session, actions, session.answers
        self.canvas, self.answer, self.note = Canvas(), AnswerLabel(), Line(align=CENTRE)
        self.bars = described(
            ChartView(""),
            "The probability of each class. Click one to see why it lost.",
            "Probability of each class",
        )
        self.bars.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bars.setCursor(Qt.CursorShape.PointingHandCursor)
        self.view = described(
            Picture(""),
            "The 28×28 image that the features are taken from. All but pixels first stand it upright",
            "What the model sees",
        )
        self.reader_side = self._side("The accurate model that ships with digitpad, and that you can teach")
        self.run_side = self._side("The selected run, at the moment that the timeline shows")
        sides = QButtonGroup(self)
        sides.addButton(self.reader_side)
        sides.addButton(self.run_side)
        self.normalise = described(QCheckBox("Normalise"), actions.normalise.toolTip())
        self.why = button("Why?", self.why_wanted.emit, tip="See the evidence for this answer")
        self.teach, self.teach_menu = button("Wrong? It is a…", tip=actions.teach.toolTip()), ClassMenu(self)
        self.teach.setMenu(self.teach_menu)
        self._lay_out()
        self._connect()

    def refresh(self) -> None:
        answers, theme, editor, silent = self._answers, current_theme(), self._session.editor, self._is_silent
        answer, text = (None, "") if silent else (answers.answer, answers.text(answers.spoken))
        colour = theme.run_colour(answers.speaker.colour) if answers.speaker else theme.text
        colour = theme.muted if text.endswith("?") else colour
        is_number = bool(answer) and len(answers.spoken) > 1

        self.canvas.set_pixels(self._session.sketch.drawing.cells)
        self.canvas.set_guides(self._hint(), self._focused_span() if is_number else (0, 0))
        self.canvas.erasing = self._actions.eraser.isChecked()
        self.view.set_pixels(answer.view if answer else None)
        classes = editor.classes if silent and editor.classes else answers.model.classes
        probabilities = tuple(answer.probabilities.tolist()) if answer else (0.0,) * len(classes)
        self.bars.set_chart(BarChart(classes, probabilities, colour))
        self.answer.set_answer(text, colour, answers.focus if is_number else -1)
        self.note.set_text(self._note(answer))
        self.normalise.setChecked(answers.normalise)
        self.why.setEnabled(bool(answer))
        self.teach.setEnabled(bool(self._session.teachable))
        self.teach_menu.set_classes(self._session.teachable)
        self._session.turns.take(self._refresh_sides)

    def resizeEvent(self, _: object) -> None:
        self.refresh()

    def _lay_out(self) -> None:
        do = self._actions
        tools = [do.eraser, do.undo, do.redo, STRETCH, do.test_image, do.open_picture]
        buttons = [tool_button(tool) if tool else STRETCH for tool in tools]
        details = column(label("What the model sees", "muted"), self.normalise, row(self.why, self.teach))
        self.setLayout(
            column(
                row(*buttons, tool_button(do.clear, with_text=True), spacing=2),
                (self.canvas, 1),
                row(self.reader_side, self.run_side),
                row(self.answer, self.bars),
                self.note,
                row(self.view, details, spacing=10),
                margin=10,
            )
        )

    def _connect(self) -> None:
        session, answers = self._session, self._answers
        self.canvas.pressed.connect(session.sketch.press)
        self.canvas.moved.connect(session.sketch.move)
        self.canvas.released.connect(session.sketch.release)
        self.reader_side.clicked.connect(lambda: answers.prefer_reader(True))
        self.run_side.clicked.connect(lambda: answers.prefer_reader(False))
        self.normalise.clicked.connect(answers.set_normalise)
        self.answer.picked.connect(answers.pick)
        self.bars.clicked.connect(answers.set_rival)
        self.bars.clicked.connect(self.why_wanted)
        self.teach_menu.chosen.connect(session.teach)
        self._actions.teach.triggered.connect(self.teach.showMenu)
        for signal in (
            answers.changed,
            session.editor.changed,
            session.editor.opened,
            self._actions.eraser.toggled,
        ):
            signal.connect(self.refresh)
        session.undo.indexChanged.connect(self.refresh)

    @property
    def _is_silent(self) -> bool:
        """Until a dataset that is being drawn has a model, the reader's opinion of it would only confuse."""
        return bool(self._session.editor.folder) and not self._session.editor.entry

    def _refresh_sides(self) -> None:
        answers, runs = self._answers, self._session.runs
        title = runs.selected.title if runs.selected and answers.run_model else "No run selected"
        if runs.selected is runs.reader and runs.moment:
            title = f"Its step {runs.moment.step}"
        for side, name, short_name, said in (
            (self.reader_side, "Reader", "Reader", answers.by_reader),
            (self.run_side, title, "Run" if answers.run_model else "No run", answers.by_run),
        ):
            texts = [name, short_name]
            if said and not self._is_silent:
                answer = answers.text(said)
                texts = [f"{name} says {answer}", f"{name}: {answer}", f"{short_name}: {answer}"]
            side.setText(literal(_first_that_fits(texts, side)))
        self.run_side.setEnabled(bool(answers.run_model))
        (self.run_side if answers.speaker else self.reader_side).setChecked(True)

    def _hint(self) -> str:
        if self._session.editor.folder:
            return "Draw an example here"
        if self._answers.model.reads_digits:
            return "Draw a digit or a number here,\nor drop a picture"
        return "Draw here, or drop a picture"

    def _focused_span(self) -> tuple[float, float]:
        across = np.concatenate(self._answers.marks[self._answers.focus].strokes)[:, 0]
        return float(across.min()) - 1, float(across.max()) + 1

    def _note(self, answer: Answer | None) -> str:
        sketch = self._session.sketch
        if not answer or sketch.pen_at is not None:
            return ""
        if self._session.teacher.has_just_taught:
            return "Learned. Undo takes that back."
        if answer.novel and sketch.is_settled:
            return (
                f"That does not look like {'a digit' if answer.model.reads_digits else 'any of its classes'}."
            )
        if sketch.drawing.label is not None:
            edited = "edited " if sketch.drawing.touched else ""
            return f"An {edited}image from the data, labelled {sketch.drawing.label}."
        if answer.doubt and sketch.is_settled:
            return f"Not sure: it might be {answer.model.classes[answer.ranking[1]]}."
        return "Click a digit of the answer to examine it." if len(self._answers.spoken) > 1 else ""

    def _side(self, tip: str) -> QPushButton:
        side = button("", role="side", tip=tip)
        side.setCheckable(True)
        side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return side


def _first_that_fits(texts: list[str], side: QPushButton) -> str:
    """If none does, the last is cut short."""
    metrics, room = side.fontMetrics(), round(TEXT_SHARE * side.width())
    text = next((text for text in texts if metrics.horizontalAdvance(text) <= room), texts[-1])
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
