"""What the tabs under the plots have in common."""

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from digitpad.ui.state.session import Session


class Tab(QWidget):
    """It does no work while it is hidden, and waits its turn while the pen is down."""

    def __init__(self, session: Session, *changes: SignalInstance) -> None:
        super().__init__()
        self._session = session
        for signal in changes:
            signal.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            self._session.turns.take(self._refresh)

    def showEvent(self, _: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        raise NotImplementedError
