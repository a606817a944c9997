"""The maths, against independent oracles."""

import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import approx_fprime
from scipy.special import softmax as scipy_softmax
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info

import digitpad
from digitpad.common.parallel import one_blas_thread
from digitpad.common.selection import Selection
from digitpad.model import softmax
from digitpad.model.objective import Objective
from digitpad.training.optimisers.curvature import inverse_factor


def oracle_objective(theta, features, labels, l2):
    p = scipy_softmax(features @ theta[:, :-1].T + theta[:, -1], axis=1)
    return metrics.log_loss(labels, p, labels=range(len(theta))) + l2 * np.square(
        theta[:, :-1]
    ).sum() / 2 / len(labels)


@pytest.mark.parametrize("classes", [2, 10, 62])
@pytest.mark.parametrize("count", [1, 7, 100, 600, 2531])
def test_loss_and_gradient_match_finite_differences(count, classes):
    rng = np.random.default_rng(count)
    rows, labels = rng.integers(0, 256, (count, 4), np.uint8), rng.integers(0, classes, count, np.uint8)
    theta = rng.normal(size=(classes, 5))

    def oracle(flat):
        return oracle_objective(flat.reshape(classes, 5), rows / 255, labels, l2=2)

    fit = Objective(rows, labels, l2=2).fit(theta.astype(np.float32))
    assert fit.objective == pytest.approx(oracle(theta), rel=1e-5)
    assert fit.gradient.ravel() == pytest.approx(approx_fprime(theta.ravel(), oracle), abs=1e-4)
    assert fit.accuracy == np.mean((rows / 255 @ theta[:, :-1].T + theta[:, -1]).argmax(axis=1) == labels)


@given(arrays(np.float32, (3, 10), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)))
def test_softmax_is_finite_for_any_scores(scores):
    p = softmax.softmax(scores)
    assert np.isfinite(p).all()
    assert p.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_exact_finds_scikit_learns_optimum(small):
    features, labels = small.digits.images.reshape(-1, 784) / 255, small.digits.labels
    peer = LogisticRegression(solver="newton-cg", tol=1e-7).fit(features, labels)
    optimum = np.column_stack([peer.coef_, peer.intercept_])
    ours = digitpad.train("exact", small, tolerance=1e-7).model
    assert oracle_objective(ours.theta, features, labels, 1) == pytest.approx(
        oracle_objective(optimum, features, labels, 1), rel=1e-4
    )
    assert ours.weights == pytest.approx(peer.coef_, abs=0.01)


def test_inverse_factor_inverts():
    x = np.random.default_rng(0).normal(size=(400, 150))
    root = inverse_factor(x.T @ x)
    assert root.T @ root == pytest.approx(np.linalg.inv(x.T @ x), abs=1e-9)


def test_evaluation_matches_scikit_learn(classic, mnist):
    result, truth = digitpad.evaluate(classic, mnist), mnist.own_test.labels
    assert result.accuracy == classic.test_accuracy
    assert (result.confusion == metrics.confusion_matrix(truth, result.answers)).all()
    assert result.recall == pytest.approx(metrics.recall_score(truth, result.answers, average=None))
    assert result.precision == pytest.approx(metrics.precision_score(truth, result.answers, average=None))
    assert len(result.mistakes()) == round(10_000 * (1 - result.accuracy))
    assert (np.diff(result.confidence[result.mistakes()]) <= 0).all()
    assert len(result.mistakes((4, 9))) == result.confusion[4, 9]


@pytest.mark.skipif(sys.platform == "darwin", reason="Apple's BLAS has no setting for its threads")
def test_numpys_blas_is_found_and_held_to_one_thread():
    """If it is not, its threads compete with ours, and training takes ten times as long."""
    with one_blas_thread():
        libraries = [each for each in threadpool_info() if "numpy" in each["filepath"]]
    assert [each["num_threads"] for each in libraries] == [1]


def test_a_selection_copies_only_its_own_rows():
    """`take` would first copy all of a source that is a view, such as a table without its labels."""
    selection = Selection(np.zeros((10_000, 785), np.uint8)[:, 1:], np.array([5, 3]))
    tracemalloc.start()
    np.asarray(selection)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
