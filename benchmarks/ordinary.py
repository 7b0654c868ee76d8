"""Ordinary work with nothing wrong, in which every stop is a false one."""

from itertools import pairwise
from random import Random

from anticipatory_learning.acting.arm_body import ArmBody
from anticipatory_learning.acting.body import Interrupted
from anticipatory_learning.acting.settings import MOVES, ExecutorSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.percept import BENEATH, Feature, Percept
from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.create_body import Pack
from anticipatory_learning.worlds.create_robot import CreateRobot
from anticipatory_learning.worlds.rig_robot import RigRobot
from anticipatory_learning.worlds.rig_settings import RigSettings
from benchmarks.lives import random_quirks
from benchmarks.wired import CENTRE, HALL


def driving(seed, seconds):
    """The false stops, and the starts. Going to charge with a low battery, and coming back, is no false stop."""
    random = Random(seed)
    quirks = random_quirks(random)
    quirks.silence_after_mode_change = 0  # which is a real loss of telemetry
    floor = HALL._replace(rolling=random.uniform(1, 3))
    robot = CreateRobot(floor, CENTRE, Pack(share=random.uniform(0.4, 1)), quirks, seed)
    robot.wire.noise = 0.001
    robot.run(0.5)
    stops, starts = [], 0
    while robot.emulator.time < seconds:
        speed, turn = random.uniform(-0.1, 0.25), random.uniform(-1.5, 1.5)
        command = random.choice([Velocity(speed, turn), Velocity(speed), Velocity(0, turn), Velocity(0.2), STILL])
        starts += command != STILL and robot.pain.reflex is Reflex.NONE
        pains = [robot.pain, *robot.run(random.choice([0.1, 0.5, 2, 8]) * random.uniform(0.2, 1), command)]
        for earlier, pain in pairwise(pains):
            hungry = pain.reflex is Reflex.GO_CHARGE and robot.body.pack.share < 0.31
            if pain.reflex and pain.reflex is not earlier.reflex and not hungry and pain.cause != "dock":
                stops.append(f"seed {seed} at {robot.emulator.time:.0f} s: {pain.explanation}")
                robot.watchdog.resume()
    return stops, starts


def grasping(seed, seconds):
    """The false stops, and the blocks lifted. The block is fetched and put down elsewhere without a break."""
    random, table, robot = Random(seed), Table(), RigRobot(RigSettings(seed=seed))
    rig, arm, watchdog = robot.rig, robot.arm, robot.watchdog
    stops, lifted, number, beside = [], 0, 0, (0, table.block_size / 2)

    def command(trajectory):
        nonlocal number
        safe = watchdog.admit(so101.NAMES, trajectory.times.tolist(), trajectory.points.tolist(), table.table_height)
        arm.follow(safe, number := number + 1)
        return number

    def tick():
        rig.advance()
        watchdog.sense(motors := arm.tick(rig.time))
        arm.obey(watchdog.pain.reflex)
        body.sense(motors)

    def do(motion):
        for _ in motion:
            tick()
            if watchdog.pain.reflex:
                stops.append(f"seed {seed} at {rig.time:.0f} s: {watchdog.pain.explanation}")
                raise Interrupted(by_the_world=False)

    def go(there):
        while (here := table.cell_at(*so101.tip(arm.goal)[:2] + beside)) != there:
            do(body.perform(next(way for way, step in MOVES.items() if _leads(step, here, there)), None))

    body = ArmBody(command, table, MotionSettings(), ExecutorSettings())
    while rig.time < seconds:
        watchdog.resume()
        tick()
        try:
            if not watchdog.pain.reflex:
                do(body.home())
                block = rig.blocks()[0]
                go(cell := block.cell if table.contains(block.cell) else (0, 0))
                forward, left = (at - middle for at, middle in zip(block.centre, table.point(*cell)))
                aim = left / table.cell_size, forward / table.cell_size
                seen = Percept(1, 1, b"\0", (), (Feature(BENEATH, 2, 1),), off_centre=aim)
                do(body.perform("grip", seen))
                lifted += arm.holding
                go(random.choice(table.cells()))
                do(body.perform("release", None))
        except Interrupted:
            body.forget_place()
    return stops, lifted


def _leads(step, here, there):
    return sum(along * (to - at) for along, at, to in zip(step, here, there)) > 0
