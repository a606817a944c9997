"""digitpad beside its peers. `make bench` runs all of these; name some to run only those."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas

import digitpad
from digitpad.storage import bundled, kept_runs
from digitpad.training.data import Dataset
from digitpad.training.recipe import RECIPES
from tests import scenes
from tests.benchmarks import peers
from tests.storage.saving import KAGGLE, save_idx
from tests.ui.driver import use_scratch_folders

MNIST = digitpad.open_dataset()
FASHION = Path("/usr/share/datasets/fashion-mnist")

LAUNCH = """
import os
from PySide6.QtWidgets import QApplication
app = QApplication([])
{}
window.show()
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
QTest.qWaitForWindowExposed(window)
{}
app.processEvents()
os._exit(0)
"""
OUR_LAUNCH = LAUNCH.format(
    "import platformdirs, pathlib\nplatformdirs.user_data_path = platformdirs.user_config_path = "
    "lambda name, **_: pathlib.Path(os.environ['DIGITPAD_SCRATCH'], name)\n"
    "from digitpad.ui import create_window; window = create_window()",
    "drawing = window.panels.drawing\nQTest.mouseClick(drawing.canvas, Qt.MouseButton.LeftButton)\n"
    "assert drawing.answer.text()",
)
BARE_LAUNCH = LAUNCH.format("import pyqtgraph; window = pyqtgraph.PlotWidget(); window.plot([1, 2])", "")
SCIKIT_SCRIPT = f"""
import gzip, numpy
from sklearn.linear_model import LogisticRegression
def read(name, skip):
    return numpy.frombuffer(gzip.open({str(bundled.RESOURCES)!r} + "/mnist/" + name).read(), "u1")[skip:]
x = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 784) / numpy.float32(255)
LogisticRegression(solver="newton-cg", max_iter=3).fit(x, read("train-labels-idx1-ubyte.gz", 8))
"""
PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def python(*words):
    return subprocess.run([sys.executable, *words], check=True, capture_output=True, text=True).stdout


def in_window(*words):
    return json.loads(python("-m", "tests.benchmarks.window", *words))


def timed(work, *arguments):
    time.sleep(0.3)  # the peers' threads spin for a while after their work
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def megabytes(*words):
    return float(python("-c", PEAK_MEMORY, sys.executable, *words))


def trained(recipe, data=MNIST, **settings):
    return timed(partial(digitpad.train, recipe, data, **settings))


def scikit_seconds(**settings):
    return peers.scikit_learn(MNIST.digits, **settings)[0]


def compare(work, peer_name, ours, peer, rounds=3, unit="s"):
    """Take turns, so that both meet the same noise, and compare the medians."""
    our_median, peer_median = map(median, zip(*((ours(), peer()) for _ in range(rounds)), strict=True))
    report(
        work,
        f"{our_median:.3g} {unit}",
        f"{peer_name}: {peer_median:.3g} {unit}",
        f"{peer_median / our_median:.2f}×",
    )


def report(work, ours, peer="", ratio=""):
    print(f"| {work} | {ours} | {peer} | {ratio} |", flush=True)


def milliseconds(times):
    return ", ".join(f"{name} {1000 * seconds:.0f} ms" for name, seconds in times.items())


def bench_overhead():
    for name in RECIPES:
        ratios = []
        for _ in range(3):
            start = time.perf_counter()
            run = digitpad.train(name, MNIST)
            ratios.append((time.perf_counter() - start) / run.train_seconds)
        report(f"`{name}`: the whole call ÷ its `train_seconds`", f"{median(ratios):.2f}")


def bench_ocr():
    """On made-up pages, so that it needs no folder of handwriting."""
    ocr, rng = peers.rapid_ocr(), np.random.default_rng(0)
    lines = [" ".join(map(str, rng.integers(0, 10, 10))) for _ in range(10)]
    scenes.sheet(lines, rng=rng).save(sheet := SCRATCH / "sheet.png")
    scenes.sheet(["5566778899"], size=120, rng=rng).save(number := SCRATCH / "number.png")
    for work, path, find in ("A sheet of 100 digits", sheet, True), ("A number of ten digits", number, False):
        peer = partial(ocr, str(path), use_det=find, use_cls=False)
        compare(work, "RapidOCR", partial(timed, digitpad.read, path), partial(timed, peer), 7)


def bench_pages():
    rng = np.random.default_rng(0)
    for count in 200, 2000:
        lines = ["".join(map(str, rng.integers(0, 10, 50))) for _ in range(count // 50)]
        page = scenes.sheet(lines, size=90, pen=7, pitch=1.1, rng=rng)
        page.resize((8000, round(8000 * page.height / page.width))).save(photo := SCRATCH / "page.jpg")
        report(
            f"`digitpad read`, {count:,} digits, 8,000 pixels wide",
            f"{timed(python, '-m', 'digitpad', 'read', photo):.1f} s",
        )
    scenes.sheet(lines[:2], size=30, pen=2).save(page := SCRATCH / "page.png")
    for count in 50, 500:
        report(
            f"`digitpad read`, {count} pages of 100 digits",
            f"{timed(python, '-m', 'digitpad', 'read', *[page] * count):.1f} s",
        )


def bench_classes():
    for count in 10, 62:
        data = MNIST.digits.images[:20_000], np.arange(20_000) % count
        for recipe in "classic", "reader":
            report(f"`{recipe}`, 20,000 images in {count} classes", f"{trained(recipe, data):.2f} s")
    report("From a new example to its answer, by examples", milliseconds(in_window("examples")))


def bench_exact():
    model = digitpad.train("exact", MNIST).model
    assert peers.objective(model.weights, model.bias, MNIST.digits) <= 0.2325
    settings = {
        "solver": "newton-cg",
        "tol": 1e-8,
        "max_iter": peers.newton_cg_iterations(MNIST.digits, 0.2325),
    }
    compare(
        "`exact`", "scikit-learn's `newton-cg`", lambda: trained("exact"), partial(scikit_seconds, **settings)
    )


def bench_reader():
    compare("`reader`", "scikit-learn's default", lambda: trained("reader"), scikit_seconds)


def bench_cnn():
    """The CNN takes minutes, which evens out the noise, so it is timed once."""

    def ours():
        return median(trained("reader") for _ in range(5))

    compare("`reader`", "CNN to 99.0%", ours, lambda: peers.cnn_training(MNIST, 0.99), 1)


def bench_sgd():
    for name, rounds in ("classic", 9), ("full-batch", 3), ("early-stopping", 3):
        peer = partial(peers.torch_recipe, MNIST.digits, name)
        compare(f"`{name}`", "PyTorch", partial(trained, name), peer, rounds)


def bench_classify():
    images, model, cnn = MNIST.own_test.images, bundled.reader().model, peers.cnn()
    compare(
        "Classify 10,000",
        "CNN",
        lambda: timed(model.classify, images),
        lambda: peers.cnn_classify(cnn, images)[0],
    )


def bench_csv():
    rows = np.column_stack([MNIST.digits.labels, MNIST.digits.images.reshape(-1, 784)])
    pandas.DataFrame(rows, columns=KAGGLE).to_csv(path := SCRATCH / "train.csv", index=False)
    compare(
        "Read 60,000 rows",
        "`pandas.read_csv`",
        lambda: timed(digitpad.open_dataset, path),
        lambda: timed(pandas.read_csv, path),
    )


def bench_launch():
    run = digitpad.train("classic", MNIST, steps=20)
    for _ in range(200):
        kept_runs.keep(run, kept_runs.new_path())
    compare(
        "Launch to an answer, with 200 kept runs",
        "a bare plot",
        lambda: timed(python, "-c", OUR_LAUNCH),
        lambda: timed(python, "-c", BARE_LAUNCH),
        15,
    )


def bench_predict():
    scenes.SCENES["paint"](3, None).save(path := SCRATCH / "three.png")
    ours, peer = ("-m", "digitpad", "predict", path), ("-c", "import sklearn.linear_model")
    compare(
        "`digitpad predict`",
        "importing scikit-learn",
        lambda: timed(python, *ours),
        lambda: timed(python, *peer),
        5,
    )


def bench_memory():
    ours = "-m", "digitpad", "train", "--recipe", "exact"
    compare(
        "Peak memory of `exact`",
        "scikit-learn",
        lambda: megabytes(*ours),
        lambda: megabytes("-c", SCIKIT_SCRIPT),
        1,
        "MB",
    )


def bench_window():
    def in_terminal(name):
        return json.loads(python("-m", "digitpad", "train", "--json", "--recipe", name))["train_seconds"]

    for name in RECIPES:
        ours, peer = partial(in_window, "training", name), partial(in_terminal, name)
        compare(
            f"`{name}` in the window", "command line", ours, peer, 25 if name in ("classic", "exact") else 5
        )


def bench_pen():
    report("Pen to painted answer, while training", milliseconds(in_window("pen")))
    report("The same over twenty runs", milliseconds(in_window("twenty_runs")))


def bench_controls():
    report("Longest wait for the worker to rest", milliseconds(in_window("stopping")))
    report("Teaching, by digits already taught", milliseconds(in_window("teaching")))
    report("Idle window", f"{in_window('idle')['cpu']:.2%} of a core")


def bench_sizes():
    for count in 600, 60_000, 600_000:
        save_idx(folder := SCRATCH / str(count), MNIST.digits[np.arange(count) % 60_000])
        for recipe in "classic", "exact", "reader":
            line = "-m", "digitpad", "train", "--recipe", recipe, "--data", folder
            report(
                f"`digitpad train`, `{recipe}`, {count:,} images",
                f"{timed(python, *line):.2f} s, {megabytes(*line):.0f} MB",
            )
    if FASHION.exists():
        report("`exact` on Fashion-MNIST", f"{trained('exact', FASHION):.2f} s")
    report(
        "One epoch in batches of 1",
        f"{trained('classic', Dataset('', MNIST.digits, MNIST.own_test), batch_size=1, epochs=1):.2f} s",
    )


def bench_pictures():
    scenes.as_image(230 - 180 * scenes.ink(5, (6000, 8000), 900, 40)).convert("RGB").save(
        photo := SCRATCH / "photo.jpg"
    )
    report("`digitpad predict`, 48 megapixels", f"{timed(python, '-m', 'digitpad', 'predict', photo):.2f} s")
    paths = [SCRATCH / f"{index}.png" for index in range(1000)]
    for index, path in enumerate(paths):
        scenes.as_image(
            255 - 255 * scenes.ink(index % 10, (280, 280), 200, 14, rng=np.random.default_rng(index))
        ).save(path)
    report(
        "`digitpad predict`, 1,000 pictures of 280×280",
        f"{timed(python, '-m', 'digitpad', 'predict', *paths):.1f} s",
    )


def bench_busy():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as hog:
        try:
            times = ", ".join(
                f"`{name}` {trained(name):.2f} s" for name in ("classic", "early-stopping", "exact", "reader")
            )
            report("With a core taken", times)
            report("Pen, with a core taken", milliseconds(in_window("pen")))
        finally:
            hog.kill()


if __name__ == "__main__":
    benchmarks = {
        name.removeprefix("bench_"): run for name, run in globals().items() if name.startswith("bench_")
    }
    if unknown := set(sys.argv[1:]) - set(benchmarks):
        sys.exit(f"There is no benchmark {unknown.pop()}. Choose from: {' '.join(benchmarks)}")
    with tempfile.TemporaryDirectory() as scratch:
        SCRATCH = Path(scratch)
        if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        compileall.compile_dir(Path(digitpad.__file__).parent, quiet=1)  # as pip does, for the peers too
        print("| Work | digitpad | Peer | Peer ÷ digitpad |\n|---|---|---|---|")
        for name in sys.argv[1:] or benchmarks:
            with tempfile.TemporaryDirectory() as home:
                os.environ["DIGITPAD_SCRATCH"] = home  # for the windows, which are other processes
                use_scratch_folders(Path(home))
                benchmarks[name]()
