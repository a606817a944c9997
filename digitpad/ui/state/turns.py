"""While the user draws, slow panels refresh one at a time, so that the answer is not held up."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from digitpad.ui.state.sketch import Sketch

REST_MS = 30  # between two turns, in which to paint the last one and to answer the pen


class Turns(QObject):
    """The refreshes that are waiting."""

    def __init__(self, sketch: Sketch) -> None:
        super().__init__(sketch)
        self._sketch = sketch
        self._waiting: dict[Callable[[], None], None] = {}  # a queue without repeats
        self._timer = QTimer(self, singleShot=True, interval=REST_MS)
        self._timer.timeout.connect(self._next)

    def take(self, refresh: Callable[[], None]) -> None:
        """Call `refresh` now, or soon if the user is drawing."""
        if self._sketch.pen_at is None:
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
