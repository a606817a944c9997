"""Rebuild the reader that ships in resources/reader. `make reader` runs this."""

from dataclasses import replace

from digitpad.reader.gate import train_gate
from digitpad.reader.reader import Reader
from digitpad.storage import bundled
from digitpad.storage.datasets.open import mnist
from digitpad.training.recipe import RECIPES
from digitpad.training.training import Training

if __name__ == "__main__":
    training = Training(RECIPES["reader"], mnist(), bundled.skeletons())
    run = training.finish()
    reader = Reader.measure(run.model, training.examples.objective)
    gate = train_gate(reader, training.dataset.digits, bundled.skeletons())
    bundled.replace_reader(run, replace(reader, gate=gate))
    print(f"Rebuilt {bundled.READER_MODEL.parent}: {run.test_accuracy:.2%} on MNIST's test set.")
