"""Rebuild the reader that ships in resources/reader. `make reader` runs this."""

from dataclasses import replace

from digitpad.common.parallel import one_blas_thread
from digitpad.ink.framing import FINE_PEN
from digitpad.ink.invented_numbers import Writer
from digitpad.reader.gate_training import on_canvas, on_paper, train_gate
from digitpad.reader.reader import Reader
from digitpad.storage import bundled
from digitpad.storage.datasets.open import mnist
from digitpad.training.recipe import RECIPES
from digitpad.training.training import Training

# The `reader` recipe, with more features and made-up examples than are worth waiting for in the window.
SHIPPED = RECIPES["reader"].with_settings(features="more-pairs", l2=1.0, styles=1.2, copies=3)

if __name__ == "__main__":
    training = Training(SHIPPED, mnist(), bundled.skeletons())
    run = training.finish()
    run = replace(run, model=replace(run.model, framing=FINE_PEN))
    reader = Reader.measure(run.model, training.examples.objective)

    print("Fitting the gates, which takes a few minutes.")
    digits = training.dataset.digits
    writer = Writer(digits.images, digits.labels, bundled.skeletons() + bundled.letter_skeletons(), seed=0)
    with one_blas_thread():
        page_gate, canvas_gate = (train_gate(reader, writer, invent) for invent in (on_paper, on_canvas))
    bundled.replace_reader(run, replace(reader, page_gate=page_gate, canvas_gate=canvas_gate))
    print(f"Rebuilt {bundled.READER_MODEL.parent}: {run.test_accuracy:.2%} on MNIST's test set.")
