"""Run directories that are lived in one process, and written as the stacks write them."""

from contextlib import closing

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.percept import Experience, Feature, Percept
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.settings import RuleSettings
from anticipatory_learning.storage.documents import write_document
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import BRAIN, RunDirectory
from anticipatory_learning.storage.samples import SampleJournal
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.eye_hand import EyeHand
from anticipatory_learning.worlds.learning_creature import Learner

STEP_TIME = 1.2  # s, as on the simulated rig


def begun(path, stack):
    run = RunDirectory(path)
    run.path.mkdir()
    run.describe({"stack": stack, "sim": True}, {})
    return run


def eye_hand_run(path, steps=150, block="blue"):
    def percept(view, step):
        cells, touch = bytes(view["grid"].ravel().tolist()), Feature("touch", 3, int(view["touch"]))
        return Percept(5, 5, cells, ("table", "red", block), (touch,), b"\1" * 25, STEP_TIME * step)

    run, world = begun(path, "eye_hand"), EyeHand()
    now = percept(world.reset(seed=0)[0], 0)
    apprentice, lived = Apprentice(now, ACTIONS, RuleSettings(), None), []
    for step in range(1, steps + 1):
        action = apprentice.learner.act(percepts.observation_of(now))
        lived.append(Experience(now, action, now := percept(world.step(action)[0], step), number=step))
        apprentice.learn(lived[-1])
    with closing(Journal(run.journal, writable=True)) as journal:
        journal.extend(lived)
    apprentice.learner.save(run.rule_model)
    return run


def ecosystem_run(path, samples=300):
    run, creature, lived = begun(path, "ecosystem"), Learner(Arena(ArenaSettings(seed=1))), []
    creature.listener = lambda sample: lived.append(sample._replace(number=len(lived) + 1))
    while len(lived) < samples:
        creature.tick()
    with closing(SampleJournal(run.journal, writable=True)) as journal:
        journal.extend(lived)
    creature.navigator.save(run.rule_model, samples)
    write_document(run.brain, BRAIN, creature.deliberation.state() | {"notes": {"experiences": samples}}, True)
    return run
