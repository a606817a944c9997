"""Asking the user for a file, or for a yes. None of these blocks the window's work."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from digitpad.common.errors import InputError
from digitpad.ui.state.messages import Messages

Chosen = Callable[[str], None]


class Dialogs:
    """It remembers the last folder, and reports what goes wrong with a chosen file."""

    def __init__(self, window: QWidget, messages: Messages) -> None:
        self._window, self._messages, self._folder = window, messages, ""

    def open_file(self, title: str, filters: str, chosen: Chosen) -> None:
        dialog = self._dialog(title, f"{filters};;All files (*)", chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def open_folder(self, title: str, chosen: Chosen, start: Path | None = None) -> None:
        dialog = self._dialog(title, "", chosen)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        if start:
            dialog.setDirectory(str(start))
        dialog.open()

    def save_file(self, name: str, filters: str, chosen: Chosen) -> None:
        def suffix() -> str:
            return (dialog.selectedNameFilter() or filters).split("*")[1].split(")")[0]

        def with_suffix(path: str) -> None:
            # The dialog adds no suffix to a name with a dot in it, such as lr-0.5.
            ending = Path(path).suffix[1:]
            if ending.isalpha() and (len(ending) == 3 or f"*.{ending.lower()}" in filters):
                chosen(path)
            elif Path(full := path + suffix()).exists():
                self.confirm(
                    f"{Path(full).name} exists. Replace it?", "Replace", lambda: self._attempt(chosen, full)
                )
            else:
                chosen(full)

        dialog = self._dialog("Save", filters, with_suffix)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix())  # the dialog adds it before it asks about replacing a file
        dialog.filterSelected.connect(lambda: dialog.setDefaultSuffix(suffix()))
        dialog.selectFile("".join(letter if letter.isalnum() else "-" for letter in name.lower()))
        dialog.open()

    def confirm(self, question: str, yes: str, act: Callable[[], object]) -> None:
        box = QMessageBox(
            QMessageBox.Icon.Question, "digitpad", question, QMessageBox.StandardButton.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: act())
        box.open()

    def _dialog(self, title: str, filters: str, chosen: Chosen) -> QFileDialog:
        dialog = QFileDialog(self._window, title, self._folder, filters)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda path: self._attempt(chosen, path))
        return dialog

    def _attempt(self, chosen: Chosen, path: str) -> None:
        self._folder = str(Path(path).parent)
        self._messages.retrying.emit()
        try:
            chosen(path)
        except InputError as error:
            self._messages.report(error)
