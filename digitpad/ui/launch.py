"""Start the application, or say in a few words why it cannot start."""

import os
import signal
import socket
import sys
import threading
from functools import partial
from typing import Any, NoReturn

from digitpad.ui import create_window

LIBRARIES = (
    "libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 "
    "libxcb-shape0 libxkbcommon-x11-0 libxkbcommon0"
)
INSTALL = (
    f"On Debian or Ubuntu, install Qt's libraries with:\n  sudo apt-get install {LIBRARIES}"
    if sys.platform == "linux"
    else "Install Qt again with:\n  python -m pip install --force-reinstall PySide6-Essentials"
)
NO_DISPLAY = "Run it from a desktop (or over ssh -X), or train without a window: digitpad train"


def main() -> None:
    # Until there is a window, there is nothing to save.
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    try:
        from PySide6.QtCore import QSocketNotifier, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        _give_up(f"Qt cannot be loaded ({error}).", INSTALL)

    # If Qt finds no way to show a window it aborts, but it calls this first.
    warnings: list[str] = []

    def on_message(kind: QtMsgType, _: Any, text: str) -> None:
        warnings.append(text)
        if kind == QtMsgType.QtFatalMsg:
            _give_up(*_diagnose(warnings))

    qInstallMessageHandler(on_message)
    app = QApplication(sys.argv)
    qInstallMessageHandler(None)
    app.setApplicationName("digitpad")
    window = create_window()
    sys.excepthook = lambda _kind, error, _traceback: window.session.messages.report(error)

    # Python runs a signal's handler only when Python runs. This wakes it without an idling timer.
    listener, alarm = socket.socketpair()
    alarm.setblocking(False)
    signal.set_wakeup_fd(alarm.fileno())
    notifier = QSocketNotifier(listener.fileno(), QSocketNotifier.Type.Read)
    for act in partial(listener.recv, 1), window.quit_now, app.quit:
        notifier.activated.connect(lambda *_, act=act: act())
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: None)

    window.show()
    status = app.exec()
    if threading.active_count() > 1:  # a job that could not be interrupted; it has nothing to write
        os._exit(status)
    sys.exit(status)


def _diagnose(warnings: list[str]) -> tuple[str, str]:
    if sys.platform == "linux" and (
        any("could not connect to display" in text.lower() for text in warnings)
        or not (os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
    ):
        return "there is no display to open a window on.", NO_DISPLAY
    if platform := os.environ.get("QT_QPA_PLATFORM", "").removeprefix("xcb"):
        return f"Qt cannot start its {platform!r} platform.", "Unset QT_QPA_PLATFORM, and try again."
    return "Qt cannot open a window: a system library is missing.", INSTALL


def _give_up(cause: str, advice: str) -> NoReturn:
    if sys.platform == "win32" and sys.stderr is None:  # digitpad-window has no console
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, f"{cause}\n{advice}", "digitpad", 0x10)
    print(f"digitpad: {cause}\n{advice}", file=sys.stderr, flush=True)
    os._exit(1)
