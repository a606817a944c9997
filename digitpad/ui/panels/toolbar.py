"""The strip along the top: what to train, on what, and how fast."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from digitpad.common.wording import shortened
from digitpad.training.recipe import RECIPES
from digitpad.ui.panels.actions import Actions
from digitpad.ui.state.controls import RECIPE_TITLES
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.controls import choice, choose, label, literal

RECIPE_TIPS = (
    "Classic: 1,000 steps of SGD, each on 100 images.\n"
    "Full batch: 300 steps, each on all the images.\n"
    "Early stopping: SGD until the validation error stops falling.\n"
    "Exact: L-BFGS to the optimum.\n"
    "Reader: L-BFGS on stroke directions, with extra styles of handwriting."
)


class Toolbar(QToolBar):
    """The recipe, the four training buttons, the pace, and the buttons that unfold panels."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(
            "Training", movable=False, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
        self._session, self._actions, controls = session, actions, session.controls
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.recipe = choice("Recipe", RECIPE_TIPS, RECIPE_TITLES)
        self.pace = choice(
            "Pace",
            "Watch spreads a run over about ten seconds. The result is the same.",
            {"watch": "Watch", "full": "Full speed"},
        )
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        self.addWidget(label("Recipe ", "muted"))
        self.addWidget(self.recipe)
        self.addSeparator()
        self.addActions([actions.train, actions.pause, actions.step, actions.stop])
        self.addSeparator()
        self.addWidget(label("Pace ", "muted"))
        self.addWidget(self.pace)
        self.addWidget(spacer)
        self.addActions([actions.show_data, actions.show_settings, actions.show_runs])
        self.widgetForAction(actions.train).setProperty("role", "primary")
        for action in self.actions():
            if action.text():
                self.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self.recipe.currentIndexChanged.connect(self._choose_recipe)
        self.pace.currentIndexChanged.connect(lambda index: controls.set_watching(index == 0))
        controls.changed.connect(self.refresh)
        session.data.changed.connect(self.refresh)

    def refresh(self) -> None:
        controls, dataset = self._session.controls, self._session.data.dataset
        zoom, room = current_theme().zoom, self.fontMetrics().horizontalAdvance("Resume")
        self.setIconSize(QSize(16, 16) * zoom)
        self.widgetForAction(self._actions.pause).setMinimumWidth(room + round(40 * zoom))
        choose(self.recipe, controls.recipe.name)
        choose(self.pace, "watch" if controls.watching else "full")
        self._actions.show_settings.setIconText("Settings •" if controls.recipe.changes() else "Settings")
        name = dataset.name if dataset else "MNIST"
        self._actions.show_data.setIconText(literal(shortened(name, 18)))

    def _choose_recipe(self) -> None:
        if self.recipe.currentData() != self._session.controls.recipe.name:
            self._session.controls.set_recipe(RECIPES[self.recipe.currentData()])
