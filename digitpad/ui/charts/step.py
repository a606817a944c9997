"""One step of training, from left to right: the images, their probabilities, the errors, and the change."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.common.arrays import Floats
from digitpad.common.wording import counted
from digitpad.training.optimisers import OPTIMISERS
from digitpad.training.step_report import StepReport
from digitpad.ui.charts.chart import LEFT, RIGHT, Surface, columns_of, cut_bottom, cut_top, grid

MOST_CLASSES = 10


@dataclass(frozen=True)
class StepChart:
    """A step, and perhaps one image of its batch to single out. Its targets are the images' places."""

    report: StepReport
    picked: int | None = None

    @property
    def single(self) -> int | None:
        """The one image that is shown in detail, if there is one."""
        return 0 if len(self.report.batch) == 1 else self.picked

    @cached_property
    def maps(self) -> dict[str, Floats]:
        """What is drawn as heatmaps, by heading. Each is shaped like theta."""
        report, picked = self.report, self.picked if len(self.report.batch) > 1 else None
        if not report.follows_gradient:
            if picked is not None:
                return {"Its share of −gradient": -report.share(picked), "The step taken": report.change}
            return {"−Gradient": -report.gradient, "The step taken": report.change}
        if picked is not None:
            return {"Its share of the change": -report.recipe.learning_rate * report.share(picked)}
        return {"The change in the weights": report.change}

    @cached_property
    def classes(self) -> list[int]:
        """Of many classes, those that this step moves the most."""
        sizes = (
            abs(self.report.errors).sum(axis=0)
            if self.single is None
            else abs(self.report.errors[self.single])
        )
        return sorted(np.argsort(-sizes, kind="stable")[:MOST_CLASSES].tolist())

    @property
    def formula(self) -> str:
        report, recipe, size = self.report, self.report.recipe, len(self.report.batch)
        x = "image" if report.model.features == "pixels" else "features"
        penalty = f" + {report.examples.objective.penalty:.3g} × weights" if recipe.l2 else ""
        gradient = f"error × {x}" if size == 1 else f"the mean of error × {x} over {size:,} images"
        if not report.follows_gradient:
            losses = f"{report.step.fit.loss:.3f} to {(report.step.fit_after or report.step.fit).loss:.3f}"
            return (
                f"gradient = {gradient}{penalty}\n"
                f"{OPTIMISERS[recipe.optimiser].label} bends and stretches it by the curvature. "
                f"The loss went from {losses}."
            )
        rule = f"change = −learning rate × gradient = −{recipe.learning_rate:g} × ({gradient}{penalty})"
        if self.single is None:
            return (
                f"{rule}\nThe batch's loss was {report.step.fit.loss:.3f}. Click an image to see its share."
            )
        label = int(report.labels[self.single])
        p, name = report.probabilities[self.single, label], report.model.classes[label]
        over = "" if size == 1 else f" ÷ {size:,}"
        amount = recipe.learning_rate * (1 - p) / size
        return (
            f"{rule}\nFor {name}: −{recipe.learning_rate:g} × ({p:.2f} − 1){over} = +{amount:.2g} × {x}, "
            "added to its weights. The other classes lose some."
        )

    def paint(self, surface: Surface, area: QRectF) -> None:
        area, report, line = QRectF(area), self.report, surface.line
        surface.paragraph(cut_bottom(area, surface.height_of(self.formula, area.width()) + 2), self.formula)
        cut_bottom(area, 0.3 * line)
        is_tall = area.height() > 0.55 * area.width()
        if is_tall:  # the heatmaps get a row of their own
            lower = cut_bottom(area, 0.52 * area.height())
            cut_bottom(area, 0.5 * line)
            images, probabilities, errors = columns_of(area, [1, 1, 1], 1.5 * line)
            boxes = columns_of(lower, [1] * len(self.maps), 1.5 * line)
        else:
            shares = [5.6 / len(self.maps)] * len(self.maps)
            images, probabilities, errors, *boxes = columns_of(area, [2.2, 2.1, 2.1, *shares], line)

        size = len(report.batch)
        shown = counted(size, "image")
        headings = [f"Step {report.number:,}: {shown}", "→ Probability, p", "→ Error: p − truth"]
        headings += [f"→ {heading}" for heading in self.maps]
        for heading, box in zip(headings, [images, probabilities, errors, *boxes], strict=True):
            surface.squeezed_text(
                cut_top(box, 1.3 * line).adjusted(0, 0, line / 2, 0), heading, surface.theme.accent
            )
        self._paint_images(surface, images)
        self._paint_values(surface, probabilities, report.probabilities, signed=False)
        self._paint_values(surface, errors, report.errors, signed=True)
        for theta, box in zip(self.maps.values(), boxes, strict=True):
            self._paint_maps(surface, box, theta)

    def _paint_images(self, surface: Surface, area: QRectF) -> None:
        report = self.report
        if self.single is not None:
            label = report.model.classes[report.labels[self.single]]
            surface.text(cut_bottom(area, 1.2 * surface.line), f"The truth: {label}")
        elif len(report.batch) > len(report.images):
            surface.text(
                cut_bottom(area, surface.line), f"the first {len(report.images)}", surface.theme.muted
            )
        for index, square in enumerate(grid(area, len(report.images), 1, 1)):
            surface.image(square, report.images[index], smooth=square.width() < 28)
            surface.targets[index] = square
        if self.picked in surface.targets and len(report.images) > 1:
            surface.outline(surface.targets[self.picked], surface.theme.scale[1])

    def _paint_values(self, surface: Surface, area: QRectF, values: Floats, signed: bool) -> None:
        """A row for each class: a bar for one image, or a coloured cell for each image of the batch."""
        theme = surface.theme
        if self.single is None:
            surface.squeezed_text(cut_bottom(area, surface.line), "one column each", theme.muted)
        height = min(area.height() / len(self.classes), 2.5 * surface.line)
        cut_top(area, (area.height() - height * len(self.classes)) / 2)
        surface.fit_text(1.05 * height, largest=1.2)
        names = [self.report.model.classes[index] for index in self.classes]
        margin = min(max(map(surface.width_of, names)) + 5, 0.35 * area.width())
        for index, name in zip(self.classes, names, strict=True):
            row = cut_top(area, height)
            surface.text(QRectF(row.left(), row.top(), margin - 4, height), name, align=RIGHT)
            row.adjust(margin, 1, 0, -1)
            # Blue is what the weights gain, so a negative error is blue.
            if self.single is None:
                surface.image(row, theme.shade((-values if signed else values)[None, :, index]))
                continue
            value, room = float(values[self.single, index]), surface.width_of("+0.00") + 4
            number = f"{value:+.2f}".replace("-", "−") if signed else f"{value:.2f}"
            surface.text(QRectF(row.right() - room + 4, row.top(), room, row.height()), number, align=LEFT)
            row.adjust(0, 0, -room, 0)
            surface.fill(row, theme.window)
            start, unit = (row.center().x(), row.width() / 2) if signed else (row.left(), row.width())
            colour = theme.muted if not signed else theme.scale[1] if value > 0 else theme.scale[-2]
            surface.fill(QRectF(start, row.top(), value * unit, row.height()).normalized(), colour)
        surface.fit_text()

    def _paint_maps(self, surface: Surface, area: QRectF, theta: Floats) -> None:
        model = self.report.model
        values, cells, _ = model.feature_map.picture(theta[self.classes, :-1])
        limit = float(abs(values).max()) or 1
        some = (
            f"{len(self.classes)} of {len(model.classes)} classes. "
            if len(self.classes) < len(model.classes)
            else ""
        )
        key = (
            f"{some}Blue up, red down, by up to {limit:.2g}" if len(self.maps) == 1 else f"up to ±{limit:.2g}"
        )
        surface.squeezed_text(cut_bottom(area, surface.line), key, surface.theme.muted)
        # The square root lets the small changes show beside the large one.
        shaded = surface.theme.shade(np.sign(values) * np.sqrt(abs(values) / limit))
        for index, pixels, square in zip(
            self.classes, shaded, grid(area, len(values), surface.line, 4), strict=True
        ):
            surface.image(square, pixels, smooth=values.shape[1] > cells)
            surface.text(square.adjusted(0, -surface.line, 0, -square.height()), model.classes[index])
