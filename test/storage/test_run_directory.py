import json
import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from anticipatory_learning.errors import StorageError
from anticipatory_learning.percept import Experience, Feature, Percept
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.settings import RuleSettings
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.latch import LatchStore
from anticipatory_learning.storage.run_directory import RunDirectory

RIG, ACTIONS = {"rows": 1}, ["left", "right"]


def percept(x):
    return Percept(
        1, 4, bytes(index == x for index in range(4)), ("table", "röd"), (Feature("grip", 2, 0),), b"\1" * 4, 1.5
    )


def steps(count):
    x = 0
    for index in range(count):
        action = index // 5 % 2
        before, x = x, min(max(x + 2 * action - 1, 0), 3)
        yield Experience(percept(before), action, percept(x))


@pytest.fixture
def run(tmp_path):
    """Sixty experiences, of which the saved model has consumed fifty."""
    run = RunDirectory(tmp_path / "a run?")
    run.claim("stack")
    run.describe(RIG, {})
    apprentice = Apprentice(percept(0), ACTIONS, RuleSettings(), run)
    with closing(Journal(run.journal, writable=True)) as journal:
        for number, experience in enumerate(steps(60), 1):
            journal.extend([experience := replace(experience, number=number)])
            apprentice.learn(experience)
            if apprentice.save_is_due:
                apprentice.save()
    yield run
    run.release()


def test_the_journal_numbers_experiences_and_gives_them_back(run):
    with closing(Journal(run.journal)) as journal:
        assert list(journal.since(0)) == [replace(step, number=n) for n, step in enumerate(steps(60), 1)]


def test_a_learner_that_died_catches_up_and_counts_nothing_twice(run):
    apprentice = Apprentice(percept(0), ACTIONS, RuleSettings(), run)
    assert apprentice.experiences == 50
    with closing(Journal(run.journal)) as journal:
        for experience in [*journal.since(57), *journal.since(40)]:
            apprentice.learn(experience)
    assert apprentice.experiences == apprentice.learner.steps == 60


def test_a_model_of_other_senses_is_refused(run):
    with pytest.raises(StorageError, match="other senses"):
        Apprentice(replace(percept(0), colours=("table", "green")), ACTIONS, RuleSettings(), run)


def test_two_stacks_cannot_share_a_directory(run):
    with pytest.raises(StorageError, match="in use"):
        RunDirectory(run.path).claim("stack")


def test_another_rigs_run_is_refused(run):
    run.check(RIG)
    with pytest.raises(StorageError, match="rows was 1 and not 5"):
        run.check({"rows": 5})


@pytest.mark.parametrize("name", ["description", "journal", "rule_model"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1]])
def test_a_damaged_file_is_named_and_left_as_it_is(run, name, damage):
    path = getattr(run, name)
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(StorageError, match=f"{path.name} is damaged"):
        run.check(RIG)
    assert path.read_bytes() == damaged


def test_a_missing_journal_is_noticed(run):
    run.journal.unlink()
    with pytest.raises(StorageError, match=run.journal.name):
        run.check(RIG)


def test_files_from_a_newer_version_are_refused(run):
    with closing(sqlite3.connect(run.journal)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match=r"sqlite was written by a newer version"):
        run.check(RIG)
    run.description.write_text(json.dumps(json.loads(run.description.read_text()) | {"format": 99}))
    with pytest.raises(StorageError, match=r"run\.json was written by a newer version"):
        run.check(RIG)


def test_a_stop_that_cannot_be_written_outlasts_a_restart_and_is_written_later(run):
    stop = Pain(0, "stop", "", "Stopped.", Reflex.HOLD, True)
    (obstacle := run.path / f".{run.latch.name}.draft").mkdir()
    (store := LatchStore([run.latch])).keep(stop, {}).result()
    assert store.trouble and LatchStore([run.latch]).latch.latched
    obstacle.rmdir()
    store.keep(stop, {}).result()
    assert (store.trouble, LatchStore([run.latch]).latch) == ("", stop)
    store.keep(None, {}).result()
    assert LatchStore([run.latch]).latch is None


def test_a_long_journal_that_is_cut_short_is_noticed(run):
    with closing(Journal(run.journal, writable=True)) as journal:
        journal.insert([(number, "x" * 4000, 0, "", 1, 0, "") for number in range(61, 9000)])
    run.check(RIG)
    os.truncate(run.journal, run.journal.stat().st_size - 8192)
    with pytest.raises(StorageError, match="is damaged"):
        run.check(RIG)
