"""Early stopping with patience, by the rule of Theano's Deep Learning Tutorials."""

from digitpad.training.history import Checkpoint, History

FIRST_PATIENCE = 5000 / 83  # in epochs, so that it suits any amount of data: the tutorial's 5,000 batches
REAL_GAIN = 0.995  # only an error below this share of the best earns more patience


class EarlyStopping:
    """The best model so far on the validation images, and the step at which to give up on a better one."""

    def __init__(self, steps_per_epoch: int) -> None:
        self.steps_per_epoch = steps_per_epoch
        self.best: Checkpoint | None = None
        self.last_step = round(FIRST_PATIENCE * steps_per_epoch) + 1

    def validate(self, history: History) -> None:
        """At the end of each epoch, compare the model with the best."""
        if history.step % self.steps_per_epoch:
            return
        checkpoint = history.checkpoint_now()
        error = 1 - checkpoint.accuracy
        least_error = 1 - self.best.accuracy if self.best else float("inf")
        if error < least_error * REAL_GAIN:
            self.last_step = max(self.last_step, 2 * checkpoint.step - 1)  # as long again as it took
        if error < least_error:
            self.best = history.protected = checkpoint
