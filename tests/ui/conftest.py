import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from digitpad.storage import preferences
from tests.ui.driver import Driver


@pytest.fixture
def launch(qapp, small, monkeypatch):
    """Opens windows on a small MNIST, and fails the test if one leaves a thread behind."""
    monkeypatch.setattr("digitpad.storage.datasets.open.mnist", lambda _progress: small)
    drivers = []

    def launch(**liked):
        if liked:
            preferences.update(**liked)
        drivers.append(Driver())
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.window.quit_now()
        driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert threading.enumerate() == [threading.main_thread()]


@pytest.fixture
def app(launch):
    """An idle window, set to full speed."""
    driver = launch(train_at_launch=False)
    driver.window.toolbar.pace.setCurrentIndex(1)
    driver.settle()
    return driver
