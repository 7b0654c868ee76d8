import json

import numpy as np

from anticipatory_learning.acting.adapting import Adapter
from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.deliberation import Deliberation
from anticipatory_learning.brain.settings import BrainSettings
from anticipatory_learning.context.floors import FloorSense
from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.traction import Traction
from anticipatory_learning.worlds.floor import SURFACES
from benchmarks.floors import Drive


def test_floors_are_told_apart_remembered_and_adapted_to():
    sense = FloorSense()
    tour = Drive(100, sense)
    assert [tour.on(surface, 20)[-1, 0] for surface in SURFACES] == [0, 1, 2, 3, 4]
    sense = FloorSense(state=json.loads(json.dumps(sense.state(), default=lambda array: array.tolist())))
    aware, plain = (Drive(101, sense, controller).on("carpet", 15)[100:] for controller in ("aware", None))
    assert set(aware[:, 0]) == {1}
    assert aware[:, 1].mean() < 0.6 * plain[:, 1].mean()


def test_adapting_never_moves_a_robot_that_is_to_stand_nor_reverses_it():
    adapter = Adapter(0.045, 0.2)
    adapter.traction = Traction(0, 0.6, 0.5, -0.3, 0.3, 20, 5)
    for speed, turn in np.random.default_rng(0).uniform((0, -1.5), (0.2, 1.5), (200, 2)):
        assert adapter.adapted(Velocity(speed, turn), 0).speed >= 0
        assert adapter.adapted(Velocity(0, turn), 0).speed == 0
        assert adapter.adapted(STILL, 0) == STILL


def test_the_brain_recalls_a_floor_s_models_before_any_sample():
    deliberation, random = Deliberation(BrainSettings(generations=1), RoamingSettings()), np.random.default_rng(0)
    world, contexts = deliberation.mind.world, []
    for floor in (0, 1):
        deliberation.be_on(floor)
        for xs in random.uniform(-1, 1, (12, 10, world.inputs)):
            world.remember(xs, (-1) ** floor * xs[:, : world.outputs])
            world.evolve()
        contexts.append(world.context)
    deliberation.be_on(0)
    assert world.context == contexts[0] != contexts[1]
