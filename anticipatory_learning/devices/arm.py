"""The driver's core: follows trajectories, makes up for sag, feels a grip, holds and parks."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.arm_servos import ArmServos
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import CONTROL_PERIOD, ArmSettings, MotionSettings
from anticipatory_learning.devices.so101 import GRIPPER, Vector
from anticipatory_learning.devices.sts3215 import RADIANS_PER_TICK as TICK
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.table import Table

_STILL = 1.5 * TICK  # over the last three readings
_ARRIVED = 3.5 * TICK
_MOST_TRIM, _TRIM_GAIN = 80 * TICK, 0.8
_SETTLING_TIME = 1.5
_SQUEEZE = 60 * TICK  # how far the jaw's goal may lead the jaw: it stops closing at contact
_CONTACT_GAP = 70 * TICK  # a jaw that stops this far short of its goal has something in it
_JAW_DEADBAND = 4 * TICK


class Arm:
    """Call `tick` every control period. The torque stays as it was found until the first command."""

    def __init__(
        self,
        bus: ServoBus,
        calibration: Calibration,
        settings: ArmSettings,
        motion: MotionSettings,
        table: Table,
    ) -> None:
        self._servos = ArmServos(bus, calibration, motion.joint_speed)
        self._calibration, self._settings, self._motion, self._table = calibration, settings, motion, table
        self._positions = deque([self._servos.first_position], maxlen=4)
        self.goal = self._servos.first_position.copy()
        # The servos have no integral term, so the arm sags. The trim is what they are told on top of the goal.
        self._trim = np.clip(self._servos.first_goal - self.goal, -_MOST_TRIM, _MOST_TRIM)
        self._jaw_goal = float(self._servos.first_goal[GRIPPER])
        self.holding = bool(self._trim[GRIPPER] < -_SQUEEZE / 2)
        if self.holding:
            self.goal[GRIPPER] = so101.JAWS_CLOSED
        self._trim[GRIPPER] = 0
        self._settled_trim = self._trim.copy()
        self._route: Trajectory | None = None
        self._route_start, self._route_time = self.goal, 0.0
        self._time, self._ahead = math.inf, 0.0
        self._last_command = 0
        self.parking = False
        self.reflex = Reflex.HOLD

    @property
    def powered(self) -> bool:
        return self._servos.powered

    @property
    def busy(self) -> bool:
        return self._route is not None

    @property
    def sag(self) -> Vector:
        """How far each joint is from where its servo is told to be."""
        return np.asarray(self._positions[-1] - self.goal - self._trim)

    @property
    def last_words(self) -> list[bytes]:
        """What holds the arm where it is, at reduced output."""
        here = paths.with_joint(self._positions[-1] + self._settled_trim, GRIPPER, self._jaw_goal)
        return self._servos.holding_words(here, self._limits(self._settings.hold_output))

    def follow(self, trajectory: Trajectory, command: int = 0) -> None:
        """Ignored during a reflex, and on an arm that the user has not confirmed."""
        if self.reflex is Reflex.NONE and self._settings.confirmed:
            self._start(trajectory)
            self._servos.clear_trips(self._servo_goal())
            self._last_command = command

    def set_off(self) -> None:
        """Takes the next tick's step along a new route now, since that could be a whole period away."""
        if self._route is not None and not (self._route_time or self._ahead or self.parking or self.reflex):
            self._ahead = CONTROL_PERIOD
            self._advance(self._route, CONTROL_PERIOD)
            self._servos.aim(self._servo_goal())

    def obey(self, reflex: Reflex) -> None:
        if reflex is self.reflex:
            return
        self.reflex = reflex
        if not self.powered:
            return
        if reflex is Reflex.RELAX:
            self.relax()
        elif reflex is Reflex.REST:
            self.park()
        elif reflex is not Reflex.NONE or self.parking:
            self.hold()

    def park(self) -> None:
        """The torque goes off on arrival. An arm that cannot get there holds instead."""
        if self.powered and self._settings.confirmed and not self.parking:
            poses = paths.to_park(self.goal, self.holding, self._table, self._motion)
            self._start(Trajectory.through(self.goal, poses, self._motion.joint_speed))
            self.parking = True

    def tick(self, now: float) -> MotorState:
        # After a hiccup the arm is late, not fast.
        elapsed = min(now - self._time, 2 * CONTROL_PERIOD) if now > self._time else CONTROL_PERIOD
        self._time, elapsed, self._ahead = now, max(elapsed - self._ahead, 0), 0.0
        reading = self._servos.read()  # first, or a goal could clear a servo's trip before it is seen
        self._positions.append(np.where(np.isnan(reading.position), self._positions[-1], reading.position))
        limp = self._servos.output_limit == 0
        if limp.any():
            if self.busy:  # a servo has lost its supply, and its place on the route
                self.hold()
            self.goal = np.where(limp, self._positions[-1], self.goal)
            self._trim[limp] = self._settled_trim[limp] = 0
        self._feel_grip()
        if self._route is not None:
            self._advance(self._route, elapsed)
        if self.powered and self._settings.confirmed and (self.busy or self.reflex is Reflex.NONE):
            self._servos.aim(self._servo_goal())
        return MotorState(
            time=now,
            goal=self.goal,
            output_limit=self._servos.output_limit,
            holding=self.holding,
            busy=self.busy,
            confirmed=self._settings.confirmed,
            last_command=self._last_command,
            **reading._asdict(),
        )

    def _start(self, trajectory: Trajectory) -> None:
        limits = self._limits(self._settings.output)
        if not self._servos.output_limit.all() or not self._servos.in_charge:
            self._servos.power(self._servo_goal(), limits)
        elif (limits != self._servos.output_limit).any():
            self._servos.limit(limits)
        reachable = Trajectory(trajectory.times, self._calibration.within_range(trajectory.points))
        self._route = reachable.slowed(self.goal, self._motion.joint_speed)
        self._route_start, self._route_time, self.parking = self.goal, 0.0, False

    def _advance(self, route: Trajectory, elapsed: float) -> None:
        self._route_time += elapsed
        self.goal = route.at(self._route_time, self._route_start)
        overtime = self._route_time - route.times[-1]
        if overtime < 2 * CONTROL_PERIOD or (overtime < _SETTLING_TIME and not self._still().all()):
            return
        error = paths.with_joint(self.goal - self._positions[-1], GRIPPER, 0)
        off = np.abs(error) > _ARRIVED
        if self.parking:
            if np.abs(error).max() < _MOST_TRIM:
                self.relax()
            else:
                self.hold()
        elif not off.any() or self._among_blocks():
            self._route, self._settled_trim = None, self._trim.copy()
        elif overtime >= _SETTLING_TIME:
            self._route = None
            self._trim = np.where(np.abs(error) > 4 * _ARRIVED, self._settled_trim, self._trim)
        else:
            self._trim = np.clip(self._trim + _TRIM_GAIN * error * off, -_MOST_TRIM, _MOST_TRIM)
            self._forget_stillness()

    def _among_blocks(self) -> bool:
        """Where an error may come from contact, and trimming it away would only press harder."""
        return bool(so101.tip(self.goal)[2] < self._table.table_height + self._table.block_size)

    def _still(self) -> NDArray[np.bool_]:
        if len(self._positions) < 4:
            return np.zeros(len(self.goal), dtype=bool)
        return np.asarray(np.ptp(self._positions, axis=0) < _STILL)

    def _forget_stillness(self) -> None:
        while len(self._positions) > 1:
            self._positions.popleft()

    def _servo_goal(self) -> Vector:
        jaw, wanted = float(self._positions[-1][GRIPPER]), float(self.goal[GRIPPER])
        if wanted >= jaw - _SQUEEZE:
            self._jaw_goal = wanted
        elif abs(jaw - _SQUEEZE - self._jaw_goal) > _JAW_DEADBAND:
            self._jaw_goal = jaw - _SQUEEZE
        return paths.with_joint(self.goal + self._trim, GRIPPER, self._jaw_goal)

    def _feel_grip(self) -> None:
        short = self._positions[-1][GRIPPER] - self.goal[GRIPPER] > _CONTACT_GAP
        self.holding = bool(short and (self.holding or self._still()[GRIPPER]))

    def _limits(self, arm_output: float) -> Vector:
        return paths.with_joint(np.full(len(self.goal), arm_output), GRIPPER, self._settings.gripper_output)

    def hold(self) -> None:
        here = self._positions[-1]
        self.goal = paths.with_joint(here, GRIPPER, self.goal[GRIPPER]) if self.holding else here.copy()
        self._route, self.parking, self._trim = None, False, self._settled_trim.copy()
        if self._settings.confirmed:
            self._servos.aim(self._servo_goal())
            reduced = self._limits(min(self._settings.hold_output, self._settings.output))
            self._servos.limit(reduced * (self._servos.output_limit > 0))

    def relax(self) -> None:
        self._route, self.parking = None, False
        self._trim, self._settled_trim = np.zeros(len(self.goal)), np.zeros(len(self.goal))
        self._servos.relax()
