"""The Help menu's pages."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from digitpad.ui.glossary import explain, glossary
from digitpad.ui.panels.actions import Actions
from digitpad.ui.widgets.controls import button
from digitpad.ui.widgets.layout import STRETCH, column, row

ABOUT = (
    "digitpad shows softmax regression learning to read handwriting.\n\n"
    "It is under the MIT licence. It ships with MNIST, by Yann LeCun, Corinna Cortes and Christopher Burges "
    "(CC BY-SA 3.0)."
)
PAGE_KEYS = {
    "Tab, Shift+Tab": "Next or previous doubted digit",
    "Left, Right": "Next or previous digit",
    "0 to 9": "Correct the digit",
    "Enter": "Confirm the digit",
    "Del": "Remove its box",
}


def connect_help(window: QWidget, do: Actions) -> None:
    do.about.triggered.connect(lambda: QMessageBox.about(window, "About digitpad", ABOUT))
    do.show_glossary.triggered.connect(lambda: _show(window, "Glossary", explain(*glossary())))
    do.show_keys.triggered.connect(lambda: _show(window, "Keys", _keys(do)))


def _keys(do: Actions) -> str:
    def table(keys: dict[str, str]) -> str:
        rows = (
            f"<tr><td><b>{escape(key)}</b></td><td>{escape(text)}</td></tr>" for key, text in keys.items()
        )
        return f'<table cellpadding="3">{"".join(rows)}</table>'

    native = QKeySequence.SequenceFormat.NativeText
    actions = [action for action in do.findChildren(QAction) if not action.shortcut().isEmpty()]
    menus = {action.shortcut().toString(native): action.text().replace("&", "") for action in actions}
    return f"{table(menus)}<h4>On a page</h4>{table(PAGE_KEYS)}"


def _show(window: QWidget, title: str, html: str) -> None:
    dialog, browser = QDialog(window), QTextBrowser()
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    browser.setHtml(html)
    dialog.setLayout(column(browser, row(STRETCH, button("Close", dialog.close)), margin=12))
    dialog.resize(QSize(30, 32) * window.fontMetrics().height())
    dialog.show()
