"""Between a roaming robot's ROS messages and its plain data."""

import numpy as np
from anticipatory_robot import msg
from std_msgs.msg import Header

from anticipatory_learning.acting.roaming_body import ACTIONS
from anticipatory_learning.brain.controller import Controller, Habit
from anticipatory_learning.brain.repertoire import Repertoire
from anticipatory_learning.errors import InputError
from anticipatory_learning.play.curiosity import Interests
from anticipatory_learning.play.regions import Boxes
from anticipatory_learning.sample import Sample

_OWN = [name for name in Sample._fields if name != "place"]


def sample_message(sample: Sample, header: Header) -> msg.Sample:
    def plain(value: object) -> object:
        return list(value) if isinstance(value, tuple) else value

    parts = {name: getattr(sample, name) for name in _OWN} | sample.place._asdict()
    return msg.Sample(header=header, **{name: plain(value) for name, value in parts.items()})


def repertoire_message(repertoire: Repertoire) -> msg.Repertoire:
    message = msg.Repertoire(things=list(repertoire.due_after), due_after=list(repertoire.due_after.values()))
    message.dockings = repertoire.dockings
    if interests := repertoire.interests:
        message.drive, message.region_worths = interests.drive, interests.worths.tolist()
        message.region_ends = np.ravel(interests.boxes).tolist()
    for name, (controller, exploration, reflex) in repertoire.habits.items():
        behaviour = msg.Behaviour(motivation=name, exploration=float(exploration), reflex=bool(reflex))
        if controller:
            behaviour.sizes, behaviour.genome = controller.sizes.tolist(), controller.genomes[0].tolist()
            behaviour.middle, behaviour.unit = (part.tolist() for part in controller.senses)
        message.behaviours.append(behaviour)
    return message


def repertoire_of(message: msg.Repertoire, external: int) -> Repertoire:
    habits = {}
    for one in message.behaviours:
        if not 0 <= one.exploration <= 1 or list(one.sizes[:1]) not in ([], [external]):
            raise InputError(f"A behaviour must have {external} inputs, and an exploration from 0 to 1.")
        controller = Controller.checked(one.genome, one.sizes, one.middle, one.unit, ACTIONS) if one.sizes else None
        habits[one.motivation] = Habit(controller, one.exploration, one.reflex)
    worths, ends = np.array(message.region_worths), np.array(message.region_ends)
    if len(ends) != 2 * len(worths) * (external + len(ACTIONS.low)) or not np.isfinite(worths).all():
        raise InputError(
            "Each region must have a finite worth, and two ends for each sense and each part of an action."
        )
    interests = Interests(message.drive, Boxes(*ends.reshape(2, len(worths), -1)), worths) if len(worths) else None
    return Repertoire(habits, dict(zip(message.things, message.due_after)), message.dockings, interests)
