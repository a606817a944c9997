"""The manual's screenshots and the README's animation. `make pictures` runs this."""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

from digitpad.storage import preferences
from digitpad.storage.lessons import bundled_lessons
from tests import scenes
from tests.ui.driver import Driver, click, pixels, use_scratch_folders, wait, wait_until

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SHAPES = {
    "circle": ["50,10 20,30 20,70 50,90 80,70 80,30 50,10", "45,15 15,45 40,85 85,60 70,18 40,18"],
    "cross": ["15,15 85,85 | 85,15 15,85", "25,20 70,90 | 80,25 20,75"],
    "triangle": ["50,10 10,85 | 10,85 90,85 | 90,85 50,10", "40,15 15,75 | 15,75 85,88 | 85,88 42,15"],
}


def grab(app, milliseconds=200):
    wait(milliseconds)
    return Image.fromarray(pixels(app.window).astype(np.uint8))


def animation(app):
    """The launch, while a number is written."""
    frames = [grab(app, 150) for _ in range(6)]
    for place, digit in enumerate([4, 2]):
        for stroke in scenes.strokes(digit):
            points = stroke * 0.5 + (0.44 * place + 0.03, 0.25)
            app.sketch.press(tuple(28 * points[0]))
            for part in np.array_split(points, 1 + len(points) // 16):
                for point in part:
                    app.sketch.move(tuple(28 * point))
                frames.append(grab(app, 200))
            app.sketch.release()
    while app.controls.busy:
        frames.append(grab(app, 400))
    palette = frames[-1].quantize(128)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        IMAGES / "window.gif",
        save_all=True,
        append_images=others,
        duration=[160] * len(others) + [3000],
        loop=0,
    )


def stills(app, scratch):
    def save(name):
        grab(app).save(IMAGES / f"{name}.png", optimize=True)

    app.window.toolbar.pace.setCurrentIndex(1)
    app.write(7)
    for tab in "why", "mistakes":
        app.tabs.turn_to(tab)
        app.settle()
        save(tab)

    app.session.lesson.start(bundled_lessons()[0])
    app.settle()
    app.session.lesson.turn_to(4)
    wait_until(lambda: app.tabs.step.view.chart)
    save("step")
    app.session.lesson.start(bundled_lessons()[5])
    app.settle()
    save("lesson")
    app.session.lesson.end()
    app.do.show_runs.setChecked(False)

    rng = np.random.default_rng(3)
    cover = scenes.written(
        ["2026  3.14", "587  -42.5", "1903   760", "48     215"], size=70, rng=rng, margin=70
    )
    paper = scenes.painted(scenes.lined(cover.shape, 56, 0.01), (150, 175, 215))
    scenes.photographed(scenes.shadowed(scenes.painted(cover, (30, 35, 110), paper)), rng, 2).save(
        scratch / "sheet.jpg"
    )
    app.drop(scratch / "sheet.jpg")
    save("page")

    app.session.editor.create("Shapes", list(SHAPES))
    for name, drawings in SHAPES.items():
        for curves in drawings:
            app.draw(curves)
            click(app.panels.examples.buttons[name])
            app.settle()
    app.draw("55,12 20,80 | 20,80 92,70 | 92,70 55,12")
    save("dataset")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        use_scratch_folders(Path(home))
        application = QApplication([])
        preferences.update(offer_first_lesson=False)
        driver = Driver()
        driver.window.resize(1200, 750)
        animation(driver)
        stills(driver, Path(home))
        driver.window.close()
