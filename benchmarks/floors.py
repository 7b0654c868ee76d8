"""The emulated Create 2, behind its driver and watchdog, on floors that change beneath it."""

import cmath
import math

import numpy as np
from scipy.ndimage import uniform_filter1d

from anticipatory_learning.acting.adapting import Adapter
from anticipatory_learning.acting.roaming_body import CONTROL_PERIOD, TOP_SPEED
from anticipatory_learning.context.floors import FloorSense
from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.create_robot import CreateRobot
from anticipatory_learning.worlds.floor import SURFACES, Floor, Pose
from benchmarks.figure import Figure

STAY, IN_TIME = 5.0, 2.0  # s
SMOOTHED = 7  # periods, since the robot has only steps of 28.5 mm/s


class Drive:
    """It weaves about a hall at changing speed, so that each wheel speeds up, slows down and at times reverses."""

    def __init__(self, seed, sense, controller="aware"):
        self._hall, self._random = Floor(2000, 2000, (), ()), np.random.default_rng(seed)
        self.robot = CreateRobot(self._hall, Pose(1000, 1000, 0), quirks=Quirks(current_noise=0.01), seed=seed)
        self.sense, self._controller, self._adapter = sense, controller, Adapter(CONTROL_PERIOD, TOP_SPEED)
        self._rates, self._read = self._random.uniform((2, 1), (4, 2)), None

    def on(self, surface, seconds):
        """For each period, the floor's number and the squared errors of the wheels' speeds, smoothed and not."""
        robot, rows = self.robot, []
        robot.body.floor = self._hall.covered_with(surface, cmath.rect(1, self._random.uniform(0, math.tau)))
        for period in range(round(seconds / CONTROL_PERIOD)):
            robot.body.pack.share, waves = 0.9, np.sin(self._rates * robot.emulator.time)
            wanted, state = Velocity(0.055 + 0.045 * waves[0], 0.1 + 0.55 * waves[1]), robot.watchdog.state
            if self._controller and not period % 6:  # as often as the stack publishes it
                self._adapter.traction = self.sense.traction if self._controller == "aware" else self._controller
            command, speeds = self._adapter.adapted(wanted, state.heading if state else 0), []
            for frame in range(3):
                robot.tick(None if frame else command)
                speeds.append([robot.body.left.ground, robot.body.right.ground])
                if self._controller == "aware" and (state := robot.watchdog.state) is not self._read:
                    self._sense(state)
            rows.append((self.sense.floor, *(np.mean(speeds, axis=0) - wanted.wheels)))
        floors, misses = np.array(rows)[:, 0], np.array(rows)[:, 1:]
        smoothed = uniform_filter1d(misses, SMOOTHED, axis=0)
        return np.column_stack([floors, (smoothed**2).mean(axis=1), (misses**2).mean(axis=1)])

    def _sense(self, state):
        self._read = state
        self.sense.read(state)


def figures(count, random):
    """A first tour of 20 s on each floor tells which number the robot gives it."""
    names, seed, sense = list(SURFACES), int(random.integers(2**31)), FloorSense()
    tour = Drive(seed, sense)
    numbers, tractions = zip(*((tour.on(name, 20)[-1, 0], sense.traction) for name in names))
    route = np.cumsum(random.integers(1, len(names), count)) % len(names)
    # The blind controller is the same, but takes every floor for the mean one. The plain one passes commands on.
    mean = tractions[-1]._make([0, *np.mean(tractions, axis=0)[1:3], 0, 0, *tractions[-1][-2:]])
    aware, blind, plain = (
        np.array([drive.on(names[floor], STAY) for floor in route])
        for drive in (Drive(seed + 1, sense, controller) for controller in ("aware", mean, None))
    )
    wanted, first = np.array(numbers)[route], round(IN_TIME / CONTROL_PERIOD)
    right = (aware[:, first:, 0] == wanted[:, np.newaxis]) & (wanted[:, np.newaxis] >= 0)
    told_apart = np.array([numbers.count(number) == 1 for number in wanted])
    share = np.mean(right[:, 0] & (right.mean(axis=1) >= 0.9) & told_apart)
    yield Figure(
        "Changes of floor recognised within 2 s",
        f"{share:.1%}; {len(sense.floors)} floors",
        "",
        "95%",
        bool(share >= 0.95),
    )
    own, *peers = (1000 * np.sqrt(run[..., 2].mean()) for run in (aware, blind, plain))
    yield Figure("Tracking error, not smoothed", f"{own:.1f} mm/s", "blind {:.1f}, plain {:.1f}".format(*peers))
    for name, some in [*((name, route == floor) for floor, name in enumerate(names)), ("all floors", route >= 0)]:
        own, *peers = (1000 * np.sqrt(run[some, :, 1].mean()) for run in (aware, blind, plain))
        judged = ("half", bool(own <= min(peers) / 2)) if some.all() else ()
        peer = "blind {:.1f}, plain {:.1f}".format(*peers)
        yield Figure(
            f"Tracking error on {name}", f"{own:.1f} mm/s; {right[some, 0].mean():.0%} recognised", peer, *judged
        )
