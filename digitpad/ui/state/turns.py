"""The pen comes first. While it is down, training leaves it a core, and slow panels take turns to refresh."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from digitpad.learn.parallel import spare_a_core
from digitpad.ui.state.pad import Pad

REST_MS = 14  # between two turns, in which to paint the last one and to answer the pen


class Turns(QObject):
    def __init__(self, pad: Pad) -> None:
        super().__init__(pad)
        self._pad = pad
        self._waiting: dict[Callable[[], None], None] = {}  # a queue without repeats
        self._timer = QTimer(self, singleShot=True, interval=REST_MS)
        self._timer.timeout.connect(self._next)
        pad.changed.connect(lambda: spare_a_core.clear() if pad.pen_at is None else spare_a_core.set())

    def take(self, refresh: Callable[[], None]) -> None:
        """Call `refresh` now, or soon if the user is drawing."""
        if self._pad.pen_at is None:
            refresh()
        else:
            self._waiting[refresh] = None
            if not self._timer.isActive():
                self._timer.start()

    def _next(self) -> None:
        refresh = next(iter(self._waiting))
        del self._waiting[refresh]
        refresh()
        if self._waiting:
            self._timer.start()
