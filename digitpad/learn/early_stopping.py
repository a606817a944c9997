"""Early stopping with patience, by the rule of Theano's Deep Learning Tutorials."""

from digitpad.learn.history import Checkpoint

FIRST_PATIENCE = 5000 / 83  # in epochs, so that it suits any amount of data: the tutorial's 5,000 batches
REAL_GAIN = 0.995  # only an error below this share of the best earns more patience


class EarlyStopping:
    def __init__(self, steps_per_epoch: int) -> None:
        self.steps_per_epoch = steps_per_epoch
        self.best: Checkpoint | None = None
        self.last_step = round(FIRST_PATIENCE * steps_per_epoch) + 1

    def is_due(self, step: int) -> bool:
        return step % self.steps_per_epoch == 0

    def judge(self, checkpoint: Checkpoint) -> None:
        error, least = 1 - checkpoint.accuracy, 1 - self.best.accuracy if self.best else float("inf")
        if error < least * REAL_GAIN:
            self.last_step = max(self.last_step, 2 * checkpoint.step - 1)  # as long again as it took
        if error < least:
            self.best = checkpoint
