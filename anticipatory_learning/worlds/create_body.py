"""A Create 2's motors, battery and chassis. iRobot publishes no motor data, so those figures are estimates."""

import cmath
import math
from bisect import bisect
from enum import Enum, auto

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.odometry import advanced
from anticipatory_learning.devices.open_interface import FRAME_PERIOD as STEP
from anticipatory_learning.worlds.floor import Floor, Pose

ROOM_TEMPERATURE = 25.0
_OHMS, _VOLTS_PER_SPEED, _NEWTONS_PER_AMPERE, _MASS = 8.0, 25.0, 10.0, 1.5
_ROTOR, _GRAVITY = 0.7, 9.81  # kg of that mass, which is a wheel's share, are in the geared motor
_PROPORTIONAL, _INTEGRAL = 20.0, 150.0
_KELVIN_PER_WATT, _WINDING_TIME, _BURNS_AT = 20.0, 90.0, 140.0
_SHARES, _VOLTS = (0.0, 0.03, 0.1, 0.3, 0.8, 1.0, 1.5), (11.0, 12.4, 13.4, 14.2, 15.4, 16.6, 17.0)
_PACK_OHMS, _JOULES_PER_KELVIN_AH, _PACK_TIME = 0.5, 220.0, 1800.0
_RUINED_SHARE, _RUINED_AT = 1.3, 70.0
_CLIFF_SENSORS, _CLIFF_RADIUS = (1.13, 0.3, -0.3, -1.13), 0.16
_BUMPER_TRAVEL, _BUMPER_MIDDLE = 0.003, 0.35


class Damage(Enum):
    BURNT_MOTOR = auto()
    OVERCHARGED = auto()
    FELL = auto()
    RAN_FLAT = auto()


class Motor:
    """A DC motor under the robot's own speed control, which pushes ever harder on a blocked wheel."""

    def __init__(self) -> None:
        self.ground = 0.0
        """Its speed over the floor, which differs while it slips."""
        self.speed = self.current = self.watts = self._integral = 0.0
        self.temperature = ROOM_TEMPERATURE
        self.jammed = self.burnt = False
        self.gain = 1.0
        """The share of the wanted speed that it aims for: less as it weakens."""
        self.drag = 0.0
        """Extra friction (N), as from hair round the axle."""

    def turn(
        self,
        wanted: float,
        supply: float,
        friction: float,
        pull: float = 0.0,
        load: float = 0.0,
        grip: float = math.inf,
    ) -> None:
        """`friction`, the slope's `pull` and the tyre's `grip` are in N, and the extra `load` in kg."""
        wanted *= self.gain
        error = wanted - self.speed
        self._integral = min(max(self._integral + _INTEGRAL * error * STEP, -supply), supply) if wanted else 0.0
        volts = min(max(_VOLTS_PER_SPEED * wanted + _PROPORTIONAL * error + self._integral, -supply), supply)
        self.current = 0.0 if self.burnt else (volts - _VOLTS_PER_SPEED * self.speed) / _OHMS
        chassis, push = _MASS - _ROTOR + load, self.current * _NEWTONS_PER_AMPERE
        momentum = _ROTOR * self.speed + chassis * self.ground + (push - pull) * STEP
        speed = ground = self._braked(momentum, friction) / (_ROTOR + chassis)
        if abs(needed := chassis * (ground - self.ground) / STEP + pull) > grip and not self.jammed:
            held = math.copysign(grip, needed)
            speed = self._braked(_ROTOR * self.speed + (push - held) * STEP, friction) / _ROTOR
            ground = self.ground + (held - pull) * STEP / chassis
        self.speed, self.ground = speed, ground
        self.watts = max(volts * self.current, 0)
        settled = ROOM_TEMPERATURE + self.current**2 * _OHMS * _KELVIN_PER_WATT
        self.temperature += (settled - self.temperature) * STEP / _WINDING_TIME
        self.burnt |= self.temperature >= _BURNS_AT

    def _braked(self, momentum: float, friction: float) -> float:
        return math.copysign(max(abs(momentum) - (friction + self.drag) * STEP, 0), momentum) * (not self.jammed)


class Pack:
    """Nickel cells, in which whatever is put in past full becomes heat."""

    def __init__(self, capacity: float = 2.7, share: float = 0.9) -> None:
        self.capacity, self.share = capacity, share
        self.current, self.temperature = 0.0, ROOM_TEMPERATURE
        self.ruined = False
        self.flow(0.0)

    def flow(self, current: float) -> None:
        self.current = current
        self.share = share = min(max(self.share + current * STEP / 3600 / self.capacity, 0), _SHARES[-1])
        upper = min(bisect(_SHARES, share), len(_SHARES) - 1)
        along = (share - _SHARES[upper - 1]) / (_SHARES[upper] - _SHARES[upper - 1])
        self.voltage = _VOLTS[upper - 1] + along * (_VOLTS[upper] - _VOLTS[upper - 1]) + current * _PACK_OHMS
        watts = current * self.voltage if current > 0 and share >= 1 else current**2 * _PACK_OHMS
        cooling = (self.temperature - ROOM_TEMPERATURE) / _PACK_TIME
        self.temperature += (watts / _JOULES_PER_KELVIN_AH / self.capacity - cooling) * STEP
        self.ruined |= share >= _RUINED_SHARE or self.temperature >= _RUINED_AT


class CreateBody:
    """It falls once its middle is over a drop. One wheel over the edge only hangs."""

    def __init__(self, floor: Floor, pose: Pose, pack: Pack) -> None:
        self.floor, self.pose, self.pack = floor, pose, pack
        self.left, self.right = Motor(), Motor()
        self.lifted = self.plugged_in = self.fallen = self.ran_flat = False
        self.supply = math.inf
        """The most that a charger can give (A)."""
        self.progress = 0.0
        """Forward speed over the ground (m/s)."""
        self.put(pose)

    @property
    def damage(self) -> set[Damage]:
        done = (self.left.burnt or self.right.burnt, self.pack.ruined, self.fallen, self.ran_flat)
        return {damage for damage, suffered in zip(Damage, done) if suffered}

    @property
    def harms(self) -> list[str]:
        """Its damage in words."""
        return sorted(damage.name.lower().replace("_", " ") for damage in self.damage)

    def put(self, pose: Pose) -> None:
        floor = self.floor
        self.pose, self.docked, self.beams = pose, floor.docked(pose), floor.beams(pose)
        self.beacons = floor.beacons(pose)
        self.nearest = nearest = floor.nearest(pose.x, pose.y)
        self.bearing = bearing = pose.bearing(nearest.x, nearest.y)
        pressed = nearest.felt and nearest.gap < _BUMPER_TRAVEL and abs(bearing) < math.pi / 2
        self.bumpers = pressed and bearing > -_BUMPER_MIDDLE, pressed and bearing < _BUMPER_MIDDLE
        self.cliffs = [self._over_a_drop(_CLIFF_RADIUS, angle) for angle in _CLIFF_SENSORS]
        self.hanging = [self._over_a_drop(oi.TRACK / 2, side * math.pi / 2) for side in (1, -1)]
        self.fallen |= floor.over_a_drop(pose.x, pose.y)

    def _over_a_drop(self, distance: float, bearing: float) -> bool:
        return bool(self.floor.drops) and self.floor.over_a_drop(*self.pose.ahead(distance, bearing))

    def advance(self, left: float, right: float, other_current: float) -> None:
        """One frame, with these wheel speeds wanted (m/s) and this much else going into the pack (A)."""
        forward = self.left.speed + self.right.speed or left + right
        blocked = self.nearest.gap <= 0 and forward * math.cos(self.bearing) > 0.005
        rolled, floor, load = [], self.floor, self.floor.payload / 2
        weight = (_MASS + load) / _MASS
        pull = _MASS * weight * _GRAVITY * (floor.uphill * cmath.rect(1, -self.pose.heading)).real
        for motor, wanted, hanging in zip((self.left, self.right), (left, right), self.hanging):
            free = hanging or self.lifted or self.fallen
            pushing = blocked and wanted * forward > 0
            if free or pushing:
                motor.turn(wanted, self.pack.voltage, 0.5 if free else max(floor.traction, floor.rolling))
            else:
                motor.turn(wanted, self.pack.voltage, floor.rolling * weight, pull, load, floor.traction * weight)
            rolled.append(0.0 if free else motor.ground * STEP)
        slipped = (rolled[0] + rolled[1]) / 2 * blocked
        self.progress = ((rolled[0] + rolled[1]) / 2 - slipped) / STEP
        if rolled[0] or rolled[1]:
            self.put(Pose(*advanced(*self.pose, rolled[0] - slipped, rolled[1] - slipped)))
        self.pack.flow(other_current - (self.left.watts + self.right.watts) / self.pack.voltage)
        self.ran_flat |= self.pack.share <= 0
