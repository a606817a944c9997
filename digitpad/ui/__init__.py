"""The window.

`state` holds what it knows, `charts` and `widgets` paint, and `panels` tie the two together in the `shell`.

A pen stroke goes from `widgets/canvas.py` to `state/sketch.py`, which holds the drawing. `state/answers.py`
gives that to the models, and `panels/drawing.py` shows what they say.
"""

import gc
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from digitpad.ui.shell.window import Window


def create_window() -> "Window":
    """The window as launched, not yet shown. A QApplication must exist."""
    return _prepare()()


@cache
def _prepare() -> type["Window"]:
    # Modules are never garbage. Searching them for it would slow the launch, and later stall the window.
    # That is why they are imported here, and also so that `launch` can first explain a missing library.
    gc.disable()
    from digitpad.common.parallel import in_background, one_blas_thread
    from digitpad.storage import bundled

    one_blas_thread()  # for good: the limit is the whole process's, so threads would undo each other's
    sys.setswitchinterval(0.0005)  # the window waits this long for a busy worker; Python's default is 5 ms
    in_background(bundled.reader)  # its files are read while the modules below load
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    from digitpad.ui.shell.window import Window

    gc.freeze()
    gc.enable()

    # Otherwise Qt drops mouse moves while the window paints, and a quick stroke loses its corners.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    QApplication.setStyle("Fusion")
    return Window
