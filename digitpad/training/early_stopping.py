"""Early stopping with patience, by the rule of Theano's Deep Learning Tutorials."""

from digitpad.training.history import Checkpoint, History

FIRST_PATIENCE = 5000 / 83  # in epochs, so that it suits any amount of data: the tutorial's 5,000 batches
REAL_GAIN = 0.995  # only an error below this share of the best earns more patience


class EarlyStopping:
    """The best model so far on the validation images, and the step at which to give up on a better one."""

    def __init__(self, history: History, steps_per_epoch: int) -> None:
        self._history, self._steps_per_epoch = history, steps_per_epoch
        self.best: Checkpoint | None = None
        self.last_step = round(FIRST_PATIENCE * steps_per_epoch) + 1
        history.on_scored = self._compare_with_best

    def is_out_of_patience(self) -> bool:
        """Call this after each step. It has the model validated at the end of each epoch."""
        history = self._history
        if self._ends_an_epoch(history.step):
            history.add_checkpoint()
        if history.step >= self.last_step:
            history.finish_scoring()  # the latest checkpoints may earn more patience
        return history.step >= self.last_step

    def _ends_an_epoch(self, step: int) -> bool:
        return step > 0 and step % self._steps_per_epoch == 0

    def _compare_with_best(self, checkpoint: Checkpoint) -> None:
        if not self._ends_an_epoch(checkpoint.step):
            return
        error = 1 - checkpoint.accuracy
        least_error = 1 - self.best.accuracy if self.best else float("inf")
        if error < least_error * REAL_GAIN:
            self.last_step = max(self.last_step, 2 * checkpoint.step - 1)  # as long again as it took
        if error < least_error:
            self.best = self._history.protected = checkpoint
