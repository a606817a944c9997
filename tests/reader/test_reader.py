"""Features, explanations, and the reader that ships."""

import numpy as np
import pytest

import digitpad
from digitpad.build_reader import SHIPPED
from digitpad.features import FEATURES, pairs
from digitpad.ink.drawing import Drawing
from digitpad.ink.styles import Skeleton, parse_curves
from digitpad.model import heatmaps
from digitpad.model.answer import Answer
from digitpad.model.model import Model
from digitpad.reader.reader import Reader
from digitpad.storage import bundled

NOT_DIGITS = {
    "dash": "20,50 80,52",
    "cross": "20,20 80,80 | 80,20 20,80",
    "plus": "50,15 50,85 | 15,50 85,50",
    "letter A": "20,90 50,10 | 50,10 80,90 | 32,60 68,60",
    "letter K": "25,10 25,90 | 75,10 25,55 | 38,45 78,90",
    "letter W": "10,20 30,85 | 30,85 50,35 | 50,35 70,85 | 70,85 90,20",
    "scribble": "10,50 80,20 30,85 60,10 85,70 15,25 70,90 20,70 90,45 40,15",
    "filled": " | ".join(f"0,{y} 100,{y}" for y in range(0, 101, 4)),
    "dot": "50,50 51,52",
}


def drawn(curves):
    return Drawing.through(parse_curves(curves)).framed()


def rows_of(images):
    return bundled.reader().model.feature_map.rows(np.asarray(images))


def test_the_shipped_reader_is_what_the_code_builds(mnist):
    """If this fails, run `make reader`."""
    training = digitpad.train_steps("reader", mnist, **SHIPPED.changes())
    run = training.finish()
    shipped, rebuilt = bundled.reader(), Reader.measure(run.model, training.examples.objective)
    assert bundled.reader_run().recipe == run.recipe
    # Other processors round differently, and so stop at a slightly different place near the optimum.
    assert training.examples.objective.fit(shipped.model.theta).objective == pytest.approx(
        run.objective, rel=0.01
    )
    assert (
        np.mean(shipped.model.classify(mnist.own_test.images) == run.model.classify(mnist.own_test.images))
        > 0.998
    )
    assert shipped.novelty.means == pytest.approx(rebuilt.novelty.means, abs=2e-4)
    assert np.linalg.norm(shipped.inverse_hessian_factor.astype(float)) == pytest.approx(
        np.linalg.norm(rebuilt.inverse_hessian_factor.astype(float)), rel=0.05
    )


def test_the_reader_is_accurate(mnist):
    result = digitpad.evaluate(data=mnist)
    assert result.accuracy >= 0.993
    assert result.trained_on == 0


def test_the_patterns_are_mnists_principal_components(mnist):
    features = FEATURES["directions"].rows(mnist.digits.images).astype(np.float32)
    variances, components = np.linalg.eigh((features.T @ features / len(features)).astype(float))
    expected = (components / np.sqrt(variances)).T[::-1][1 : 1 + len(pairs.PATTERNS)]
    assert abs(pairs.PATTERNS) == pytest.approx(abs(expected), abs=1e-5)


def test_upright_undoes_a_slant():
    bars = np.stack([drawn("50,10 50,90"), drawn("68,10 32,90")])
    plain, slanted = FEATURES["upright"].rows(bars).astype(float)
    assert np.corrcoef(plain, slanted)[0, 1] > 0.95 > 0.6 > np.corrcoef(bars.reshape(2, -1))[0, 1]


def test_a_vertical_stroke_has_edges_that_face_left_and_right():
    strength = FEATURES["directions"].rows(drawn("50,10 50,90")[None]).reshape(12, -1).sum(axis=1)
    assert set(np.argsort(strength)[-2:]) == {0, 6}


@pytest.mark.parametrize("features", FEATURES)
def test_evidence_and_biases_add_up_to_the_difference_in_scores(mnist, features):
    theta = np.random.default_rng(0).normal(size=(10, FEATURES[features].size + 1)).astype(np.float32)
    model = Model(theta, features)
    for image in [*mnist.digits.images[:5], *map(drawn, NOT_DIGITS.values()), np.zeros((28, 28), np.uint8)]:
        answer, scores = Answer.of(model, image), model.scores(image[None])[0]
        for rival in answer.ranking[1::4]:
            pixels, bias = answer.evidence(rival)
            assert bias == pytest.approx(model.bias[answer.digit] - model.bias[rival])
            assert pixels.sum() + bias == pytest.approx(scores[answer.digit] - scores[rival], abs=1e-3)


def test_a_direction_weight_is_drawn_along_its_stroke():
    model = Model.blank("directions")
    model.weights[1].reshape(12, 6, 6)[0, 2, 4] = 3  # an edge that faces right belongs to an upright stroke
    maps = heatmaps.weights(model)
    rows, columns = np.nonzero(maps.values[1])
    assert maps.cell_values[1, 2, 4] == 3 == maps.cell_values.sum()
    assert np.ptp(rows) > 2 * np.ptp(columns)


@pytest.mark.parametrize("mark", NOT_DIGITS)
def test_other_marks_are_doubted(mark, classic):
    assert bundled.reader().answer(drawn(NOT_DIGITS[mark])).doubt
    assert bundled.reader().answer(drawn(NOT_DIGITS[mark]), classic.model).doubt


def test_real_digits_are_seldom_doubted(mnist):
    assert np.mean([bundled.reader().answer(image).doubt for image in mnist.own_test.images[::3]]) <= 0.015


def test_every_style_is_read_in_hands_that_the_reader_has_not_seen():
    rng, model = np.random.default_rng(99), bundled.reader().model
    shares = {
        (s.digit, s.name): np.mean(model.classify(s.write(120, rng)) == s.digit) for s in bundled.skeletons()
    }
    assert np.mean(list(shares.values())) > 0.96  # the wildest variations are ambiguous to a person too
    assert {style for style, share in shares.items() if share < 0.7} == set()


def test_one_example_teaches_an_odd_style_and_costs_mnist_little(mnist):
    odd_four = Skeleton(4, "with no stem", parse_curves("70,0 40,30 20,60 | 20,60 50,70 90,100"))
    example, *others = odd_four.write(100, np.random.default_rng(0))[::-1]
    shipped = bundled.reader()
    taught = shipped.taught(rows_of([example]), np.uint8([4]))
    before, after = (np.count_nonzero(r.model.classify(np.array(others)) != 4) for r in (shipped, taught))
    assert before >= 10
    assert after <= before * 2 / 3
    test = mnist.own_test
    assert (
        np.mean(taught.model.classify(test.images) == test.labels)
        >= bundled.reader_run().test_accuracy - 0.002
    )


@pytest.mark.parametrize("digit", range(10))
def test_whatever_is_taught_last_is_read_so_without_doubt(mnist, digit):
    for image in drawn("20,10 80,10 | 80,10 45,90"), drawn(NOT_DIGITS["letter W"]):
        earlier = mnist.digits[:30]
        rows = rows_of([*earlier.images, image, image])
        answer = bundled.reader().taught(rows, np.uint8([*earlier.labels, 9 - digit, digit])).answer(image)
        assert (answer.digit, answer.doubt) == (digit, False)
