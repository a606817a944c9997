"""The lesson that is being followed."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from digitpad.common.progress import Progress
from digitpad.ink.drawing import Drawing
from digitpad.ink.styles import parse_curves
from digitpad.storage.lessons import Lesson, LessonRun, Page
from digitpad.training.data import Dataset
from digitpad.training.recipe import Recipe
from digitpad.ui.state.answers import Answers
from digitpad.ui.state.controls import WATCH_SECONDS, Controls, Order
from digitpad.ui.state.data import Data, read_dataset
from digitpad.ui.state.keeper import Keeper
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.sketch import Sketch
from digitpad.ui.workers.jobs import Jobs


class LessonPlayer(QObject):
    """The lesson, its page, and the runs that the page is about. Turning a page sets the window up for it."""

    changed = Signal()
    picture_wanted = Signal(str)

    def __init__(
        self,
        runs: Runs,
        keeper: Keeper,
        controls: Controls,
        data: Data,
        sketch: Sketch,
        answers: Answers,
        jobs: Jobs,
    ) -> None:
        super().__init__(jobs)
        self.lesson: Lesson | None = None
        self.number = 0  # of the page, from 0
        self._runs, self._keeper, self._controls, self._data = runs, keeper, controls, data
        self._sketch, self._answers, self._jobs = sketch, answers, jobs
        self._dataset: Dataset | None = None
        self._trained: Page | None = None  # the page whose runs are on show
        self._recipes: set[Recipe] = set()  # that any lesson has asked for
        controls.started.connect(self._take_run)
        controls.worth_keeping.connect(self._drop_repeats)

    @property
    def page(self) -> Page | None:
        return self.lesson.pages[self.number] if self.lesson else None

    def start(self, lesson: Lesson) -> None:
        def read(progress: Progress) -> Dataset:
            return (not lesson.dataset and self._data.mnist) or read_dataset(lesson.dataset, progress)

        self._jobs.start(self, read, partial(self._begin, lesson), "Reading the lesson's images")

    def turn_to(self, number: int) -> None:
        if not self.lesson or not self._dataset or number not in range(len(self.lesson.pages)):
            return
        self.number, page = number, self.lesson.pages[number]
        # A page without runs of its own goes on with those of the last page that has any.
        trained = next((each for each in reversed(self.lesson.pages[: number + 1]) if each.run), None)
        if trained and not (self._trained and _same_runs(trained, self._trained)):
            self._train(trained)
        self._answers.set_normalise(page.normalise)
        self._answers.prefer_reader(not trained)
        if page.drawing:
            self._sketch.put(Drawing.through(parse_curves(page.drawing)))
        elif page.test_image:
            examples = self._dataset.test or self._dataset.digits
            self._sketch.put_example(examples, (page.test_image - 1) % len(examples))
        self.changed.emit()
        if page.picture:
            self.picture_wanted.emit(str(self.lesson.path.parent / page.picture))

    def end(self) -> None:
        self._jobs.cancel(self)
        if self.lesson:
            self.lesson = self._dataset = self._trained = None
            self._runs.compare(None)
            self._answers.set_normalise(True)
            self.changed.emit()

    def _begin(self, lesson: Lesson, dataset: Dataset) -> None:
        self.lesson, self._dataset, self._trained = lesson, dataset, None
        self.turn_to(0)

    def _train(self, page: Page) -> None:
        self._trained = page
        self._recipes |= {recipe for _, recipe in page.run}
        self._runs.set_visible(self._runs.plotted, False)
        self._runs.compare(None)
        seconds = WATCH_SECONDS / len(page.run) if page.watch else 0
        orders = [Order(recipe, title, self._dataset, seconds, quiet=True) for title, recipe in page.run]
        self._controls.train(orders, page.pause_at)

    def _take_run(self, entry: Entry) -> None:
        if (page := self._trained) and (run := self._run_of(entry)):
            self._runs.rename(entry, run.title or entry.title)
            if page.compare and run is page.run[0]:
                self._runs.compare(entry)

    def _drop_repeats(self, entry: Entry) -> None:
        """The same settings and seed give the same run, so one from an earlier time through is not needed."""

        def facts(each: Entry) -> object:
            return each.title, each.summary.recipe, each.summary.data, each.summary.step

        if entry.run.recipe in self._recipes:
            earlier = [each for each in self._runs.entries if each is not entry and not each.visible]
            self._keeper.discard([each for each in earlier if facts(each) == facts(entry)])

    def _run_of(self, entry: Entry) -> LessonRun | None:
        runs = self._trained.run if self._trained else ()
        return next((each for each in runs if each.recipe is entry.run.recipe), None)


def _same_runs(one: Page, other: Page) -> bool:
    return (one.run, one.pause_at, one.watch) == (other.run, other.pause_at, other.watch)
