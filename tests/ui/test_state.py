"""The state objects, with no window."""

from dataclasses import replace

import numpy as np
import pytest

from digitpad.storage import kept_runs
from digitpad.training.recipe import RECIPES
from digitpad.ui.state.session import Session
from tests.ui.driver import wait_until


def settle(session):
    wait_until(lambda: not session.controls.busy and not session.jobs.running)


def train(session, **settings):
    session.controls.set_recipe(RECIPES["classic"].with_settings(**settings))
    session.train()
    settle(session)
    return session.runs.selected


def titles(session):
    return [entry.title for entry in session.runs.entries[1:]]


@pytest.fixture
def start(launch):
    sessions = []

    def start():
        sessions.append(session := Session())
        session.controls.set_watching(False)
        settle(session)
        return session

    yield start
    for session in sessions:
        session.close()


def test_a_stroke_is_answered_and_can_be_undone(start):
    session = start()
    session.sketch.press((14, 5))
    session.sketch.move((14, 23))
    session.sketch.release()
    assert session.answers.text(session.answers.spoken) == "1"
    session.undo.undo()
    assert session.answers.answer is None
    session.undo.redo()
    assert session.answers.answer.label == "1"


def test_the_run_answers_once_the_user_turns_to_it(start):
    session = start()
    session.sketch.put_example(session.data.mnist.test, 0)
    assert session.answers.speaker is None
    entry = train(session, steps=5)
    assert (session.answers.speaker, session.answers.answer.model) == (entry, entry.run.model)
    session.runs.select(session.runs.reader)
    assert session.answers.speaker is None


def test_runs_are_kept_as_they_end_with_their_names_and_history(start):
    session, other = start(), start()
    session.train_at_launch()
    settle(session)
    first = train(session, steps=7)
    train(other, steps=9)
    session.runs.rename(first, "Mine")
    settle(session)

    later = start()  # neither of the others has closed, as after a kill
    assert titles(later) == ["Mine", "Classic"]
    later.runs.select(later.runs.entries[1])
    assert np.array_equal(later.runs.selected.run.curve, first.run.curve)
    assert np.array_equal(later.runs.model.theta, first.run.model.theta)


def test_quitting_in_mid_run_keeps_it_as_stopped(start):
    session = start()
    session.controls.set_recipe(RECIPES["classic"].with_settings(steps=10**9))
    session.step()
    wait_until(lambda: session.runs.selected and session.runs.selected.run.step)
    session.close()
    summary = start().runs.entries[1].summary
    assert (summary.status, summary.step) == ("stopped", 1)


def test_clearing_the_list_is_one_action_and_can_be_undone(start):
    session = start()
    for steps in 3, 4:
        train(session, steps=steps)
    session.remove_runs(session.runs.entries)
    settle(session)
    assert titles(session) == titles(start()) == []
    session.undo.undo()
    assert titles(session) == titles(start()) == ["Classic", "Classic (2)"]
    assert session.runs.selected.run.step == 4


def test_a_damaged_kept_run_is_reported_and_left(start, classic):
    kept_runs.keep(replace(classic, title="Sound"), kept_runs.new_path())
    (bad := kept_runs.new_path()).write_text("damaged")
    session, errors = Session(), []
    session.messages.failed.connect(errors.append)
    settle(session)
    session.close()
    assert (titles(session), bad.name in errors[0], bad.exists()) == (["Sound"], True, True)
