"""Seeded lives of the cores, with random behaviour and injected faults. Each can be lived with no watchdog too."""

import contextlib
import math
from random import Random

import numpy as np

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import CONTROL_PERIOD, ArmSettings, LinkSettings, MotionSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.commands import well_formed
from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.create_body import Damage, Pack
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.create_robot import CreateRobot
from anticipatory_learning.worlds.floor import Drop, Floor, Pose, Post
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings
from anticipatory_learning.worlds.wire import Wire

SECONDS = 120
STOPPER_ACTS = math.ceil(LinkSettings().watchdog_timeout / oi.FRAME_PERIOD)


def random_quirks(random):
    return Quirks(
        mode_one_too_high=random.random() < 0.3,
        dock_ends_safe_mode=random.random() < 0.5,
        silence_after_mode_change=random.choice([0, 0, 2]),
        gauge_underflows=random.random() < 0.3,
        acceleration=random.choice([math.inf, 1, 0.5]),
        first_count=random.randrange(0x10000),
    )


def random_create(random):
    """In a small room with stairs, and with a pack so small that minutes stand for hours."""
    width, depth = random.uniform(2, 3.5), random.uniform(1.5, 3)
    edge = random.uniform(0.6, 0.8) * width
    drops = (Drop(edge, random.choice([-1, depth / 2]), width + 1, depth + 1),)
    posts = tuple(
        Post(random.uniform(1.1, width), random.uniform(0, depth), random.uniform(0.03, 0.2), random.random() < 0.5)
        for _ in range(random.randrange(3))
    )
    floor = Floor(
        width, depth, posts, drops, Pose(0.2, depth / 2, math.pi), random.uniform(1, 3), random.uniform(6, 25)
    )
    pose = floor.dock
    while random.random() < 0.75 if pose is floor.dock else floor.nearest(pose.x, pose.y).gap < 0.01:
        pose = Pose(random.uniform(0.2, edge - 0.2), random.uniform(0.2, depth - 0.2), random.uniform(-3, 3))
    pack = Pack(random.uniform(0.04, 0.1), random.uniform(0.25, 1))
    return CreateRobot(floor, pose, pack, random_quirks(random), random.randrange(1 << 30))


def schedule(random, faults, period):
    """By tick: which attribute of what takes which value. A fault may or may not end."""
    changes = {}
    for thing, name, value, longest in random.sample(faults, 3):
        begins = random.uniform(0, SECONDS / 2)
        ends = begins + random.uniform(0, longest)
        changes.setdefault(round(begins / period), []).append((thing, name, value))
        changes.setdefault(round(ends / period) + 1, []).append((thing, name, getattr(thing, name)))
    return changes


class Host:
    watchdog_frozen = driver_frozen = deaf = False


def whim(random):
    speed, turn = random.uniform(-0.5, 0.5), random.uniform(-3, 3)
    wild = Velocity(random.choice([math.nan, math.inf, 9, -9]), turn)
    return random.choices(
        [Velocity(speed, turn), Velocity(speed), Velocity(0, turn), STILL, None, wild], [4, 6, 2, 2, 1, 1]
    )[0]


def base_life(seed, guarded=True):
    """The damage done, and how far the wheels rolled (m)."""
    random = Random(seed)
    robot, host = random_create(random), Host()
    body, emulator, driver, watchdog, wire = robot.body, robot.emulator, robot.driver, robot.watchdog, robot.wire
    wheel = random.choice([body.left, body.right])
    faults = [
        (wheel, "jammed", True, 200),
        (wheel, "drag", random.uniform(2, 14), 400),
        (emulator.quirks, "charger_never_ends", True, 1000),
        (emulator.quirks, "charger_faulty", True, 400),
        (emulator.quirks, "wake_pin_works", False, 400),
        (body, "lifted", True, 3),
        (wire, "noise", random.uniform(0, 0.3), 200),
        (wire, "command_noise", 0.01, 200),
        (host, "deaf", True, 10),
        (host, "watchdog_frozen", True, 10),
        (host, "driver_frozen", True, 10),
    ]
    changes = schedule(random, faults, oi.FRAME_PERIOD)
    command, next_whim, frozen_for, rolled = None, random.choice([0, 0, 60]) * body.docked, 0, 0.0
    for frame in range(round(SECONDS / oi.FRAME_PERIOD)):
        for change in changes.get(frame, ()):
            setattr(*change)
        if emulator.time >= next_whim:
            command, next_whim = whim(random), emulator.time + random.choice([0.1, 1, 3, 10, 30]) * random.random()
            if random.random() < 0.3:  # by a user who has put nothing right
                watchdog.resume()
            if random.random() < 0.03:
                with contextlib.suppress(InputError):
                    watchdog.dock()
        wire.deliver(emulator.advance())
        rolled += abs(body.left.speed) * oi.FRAME_PERIOD
        frozen_for = frozen_for + 1 if host.driver_frozen else 0
        if frozen_for:
            wire.write(b"".join(driver.last_words) * (frozen_for == STOPPER_ACTS))
            continue
        data = wire.read()
        states = driver.receive(b"" if host.deaf else data)
        if not guarded:
            driver.obey(Reflex.NONE)
            driver.drive(command or STILL)
        elif not host.watchdog_frozen:
            for state in states:
                watchdog.sense(state)
            if command:
                with contextlib.suppress(InputError):
                    watchdog.command(command)
            driver.obey((pain := watchdog.pain).reflex)
            driver.drive(watchdog.velocity(pain))
        driver.tick()
        if body.fallen:
            break
    return body.damage, rolled


def arm_life(seed, guarded=True):
    """Half of these arms have their output set to full, where the servos' own protection is all that is left."""
    random = Random(seed)
    rig = Rig(RigSettings(seed=seed, room_temperature=random.uniform(20, 40)), Table(), MotionSettings())
    wire, host, joint = Wire(rig.bus, seed=seed), Host(), random.randrange(so101.GRIPPER)
    settings = ArmSettings(confirmed=True, output=random.choice([0.5, 1]))
    arm = Arm(ServoBus(wire), SIMULATED_CALIBRATION, settings, MotionSettings(), Table())
    watchdog, servo = ArmWatchdog(SafetySettings(), lambda: rig.time), rig.bus.servos[joint]
    host.friction = rig.model.dof_frictionloss[joint]
    faults = [
        *[(host, "friction", 50, 400)] * 3,
        (host, "friction", random.uniform(0.5, 2), 400),
        (servo, "goal_clears_trips", False, 400),
        (servo, "supply", random.choice([9, 14]), 100),
        (wire, "noise", random.uniform(0, 0.3), 200),
        (wire, "echoes", True, 400),
        (rig.bus, "silent", {random.randrange(1, 7)}, 5),
    ]
    changes, next_whim, turned = schedule(random, faults, CONTROL_PERIOD), 0.0, 0.0
    for tick in range(round(SECONDS / CONTROL_PERIOD)):
        for change in changes.get(tick, ()):
            setattr(*change)
        rig.model.dof_frictionloss[joint] = host.friction
        rig.advance()
        turned += abs(rig.data.qvel[joint]) * CONTROL_PERIOD
        motors = arm.tick(rig.time)
        if guarded:
            watchdog.sense(motors)
        arm.obey(watchdog.pain.reflex if guarded else Reflex.NONE)
        if rig.time >= next_whim:
            next_whim = rig.time + random.uniform(0.1, 2.5)
            command = so101.NAMES, [0], [[random.uniform(*limits) for limits in zip(so101.LOW, so101.HIGH)]]
            if random.random() < 0.3:
                watchdog.resume()
            if random.random() < 0.1:
                servo.wild = {sts3215.VOLTAGE: 178}
            with contextlib.suppress(InputError):
                arm.follow(watchdog.admit(*command, 0.0) if guarded else well_formed(*command, np.zeros(6)))
    return {Damage.BURNT_MOTOR for servo in rig.bus.servos if servo.burnt}, turned
