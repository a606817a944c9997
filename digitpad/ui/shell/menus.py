"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar

from digitpad.storage.lessons import bundled_lessons
from digitpad.ui.panels.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.controls import literal


def fill_menu_bar(bar: QMenuBar, session: Session, do: Actions, set_theme: Callable[[str], None]) -> None:
    figures = [do.export_heatmaps, do.export_curves, do.export_confusion, do.export_why, do.export_step]
    export = _menu(bar, "&Export", figures, [do.export_history, do.export_weights])

    themes = QActionGroup(bar)
    for name, text in ("system", "Follow the &System"), ("light", "&Light"), ("dark", "&Dark"):
        action = QAction(text, themes, checkable=True, checked=name == session.preferences.theme)
        action.triggered.connect(partial(lambda name, *_: set_theme(name), name))
    theme = _menu(bar, "&Theme", themes.actions())

    lessons = []
    for number, lesson in enumerate(bundled_lessons()):
        lessons.append(QAction(f"&{number}  {literal(lesson.title)}", bar))
        lessons[-1].setMenuRole(QAction.MenuRole.NoRole)
        lessons[-1].triggered.connect(partial(lambda lesson, *_: session.lesson.start(lesson), lesson))

    datasets = [do.new_dataset, do.edit_dataset, do.open_data, do.open_folder]
    drawing = [do.clear, do.eraser, do.paste, do.test_image, do.normalise]
    of_a_run = [do.rename_run, do.plot_alone, do.reuse_settings, do.copy_command, do.remove_run]
    for menu in [
        _menu(
            bar,
            "&File",
            [do.open_picture],
            datasets,
            [do.open_model, do.save_model, export.menuAction()],
            [do.quit],
        ),
        _menu(bar, "&Edit", [do.undo, do.redo], drawing, [do.teach, do.show_taught]),
        _menu(bar, "&Run", [do.train, do.pause, do.step, do.stop], of_a_run, [do.clear_runs, do.auto_train]),
        _menu(
            bar,
            "&View",
            [do.show_settings, do.show_runs, do.show_data, do.show_page],
            [do.fill_canvas, do.fill_plots, do.fill_tabs, do.fill_runs],
            [do.zoom_in, do.zoom_out, do.zoom_reset, do.full_screen],
            [theme.menuAction()],
        ),
        _menu(bar, "&Lessons", lessons, [do.open_lesson, do.copy_lesson, do.save_lesson]),
        _menu(bar, "&Help", [do.show_glossary, do.show_keys], [do.about]),
    ]:
        bar.addMenu(menu)


def _menu(bar: QMenuBar, title: str, *groups: list[QAction]) -> QMenu:
    menu = QMenu(title, bar)
    for group in groups:
        menu.addSeparator()  # Qt drops the one at the top
        menu.addActions(group)
    return menu
