"""Rebuild the reader that ships in resources/reader. `make reader` runs this."""

from digitpad.reader.reader import Reader
from digitpad.storage import bundled
from digitpad.storage.datasets.open import mnist
from digitpad.training.recipe import RECIPES
from digitpad.training.training import Training

if __name__ == "__main__":
    training = Training(RECIPES["reader"], mnist(), bundled.skeletons())
    run = training.finish()
    bundled.replace_reader(run, Reader.measure(run.model, training.examples.objective))
    print(f"Rebuilt {bundled.READER_MODEL.parent}: {run.test_accuracy:.2%} on MNIST's test set.")
