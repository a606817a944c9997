"""Rebuild the reader that ships in resources/reader. `make reader` runs this."""

from digitpad.learn.reader import Reader
from digitpad.learn.recipe import RECIPES
from digitpad.learn.training import Training
from digitpad.storage import bundled

if __name__ == "__main__":
    training = Training(RECIPES["reader"], bundled.mnist(), bundled.skeletons())
    *_, run = training
    bundled.replace_reader(run, Reader.measure(run.model, training.examples))
    print(f"Rebuilt {bundled.READER_MODEL.parent}: {run.test_accuracy:.2%} on MNIST's test set.")
