"""The simulated rig: emulated servos that move a MuJoCo arm, and a camera that watches it."""

import math
from collections.abc import Container
from dataclasses import replace
from typing import Any, NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.devices import paths, so101, sts3215
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.settings import CONTROL_PERIOD, MotionSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.worlds import servo_emulator
from anticipatory_learning.worlds.bus_emulator import EmulatedBus
from anticipatory_learning.worlds.rig_faults import Backlash, Fumbles
from anticipatory_learning.worlds.rig_scene import TIME_STEP, scene_xml
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings
from anticipatory_learning.worlds.scenery import table_texture

_JOINTS = len(so101.JOINTS)
_STILL = 0.005  # m/s and rad/s
_NOISE_PICTURES = 4
_ELBOW_ROOM = 0.06  # m


class Block(NamedTuple):
    colour: str
    centre: tuple[float, ...]
    cell: Cell
    resting: bool


class Rig:
    """Starts with the arm parked and limp, and each block in a random cell."""

    def __init__(
        self,
        settings: RigSettings,
        table: Table,
        motion: MotionSettings,
        calibration: Calibration = SIMULATED_CALIBRATION,
    ) -> None:
        table = replace(table, table_height=0.0) if settings.hard else table  # whatever calibration has measured
        self._settings, self._table, self._calibration = settings, table, calibration
        self._random = np.random.default_rng(settings.seed)
        self.model = mujoco.MjModel.from_xml_string(scene_xml(settings, table))
        self.data = mujoco.MjData(self.model)
        self.bus = EmulatedBus(
            servo_emulator.EmulatedServo(servo, settings.room_temperature) for servo in calibration.servos
        )
        self.periods = 0
        self._renderer: Any = None
        self._noise = np.zeros(0, dtype=np.int16)
        self.scenery = scenery = settings.scenery
        self._surface, self._jaw_opening = table.table_height + scenery.table_offset, motion.jaw_opening
        self._geoms = [self.model.geom(name).id for name in scenery.blocks]
        self._backlash = Backlash(scenery.backlash)
        self._fumbles = Fumbles(
            scenery.missed_grips, self.model, self._geoms, np.random.default_rng([settings.seed, 2])
        )
        self._tip = self.data.site("tip").xpos
        self.data.qpos[:_JOINTS] = paths.parked(replace(table, table_height=self._surface), motion)
        free = table.cells()
        if len(free) < len(scenery.blocks):
            raise InputError(
                f"The rig has {len(scenery.blocks)} blocks, so it needs as many cells: raise rows or columns."
            )
        for index in range(len(scenery.blocks)):
            self._put(index, free.pop(self._random.integers(len(free))))
        if scenery.texture:
            self.model.tex_data[:] = table_texture(scenery, self._random).ravel()
        mujoco.mj_forward(self.model, self.data)
        self._report(0.0)

    @property
    def time(self) -> float:
        return self.periods * CONTROL_PERIOD

    @property
    def still(self) -> bool:
        return bool(
            np.abs(self.data.qvel[:_JOINTS]).max(initial=np.abs(self.data.qvel[_JOINTS:].reshape(-1, 6)[:, :3]).max())
            < _STILL
        )

    @property
    def picture_due(self) -> bool:
        return self.periods % max(round(1 / self._settings.frame_rate / CONTROL_PERIOD), 1) == 0

    def advance(self) -> None:
        """One control period of physics."""
        servos, model = self.bus.servos, self.model
        strength = np.array([servo.stall_torque for servo in servos])
        torque = np.array([servo.drive(CONTROL_PERIOD) for servo in servos]) * strength
        gain = np.array([servo[sts3215.PROPORTIONAL_GAIN] for servo in servos])
        stiffness = gain * servo_emulator.DUTY_PER_RADIAN * strength * (torque > 0)
        model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1] = stiffness, -stiffness
        model.actuator_forcerange[:, 0], model.actuator_forcerange[:, 1] = -torque, torque
        self.data.ctrl[:] = (
            self._calibration.angles(np.array([servo.setpoint for servo in servos])) - self._backlash.lead
        )
        mujoco.mj_step(model, self.data, round(CONTROL_PERIOD / TIME_STEP))
        self._backlash.pull(self.data.actuator_force)
        self._fumbles.follow(self._tip[2] - self._surface, self.data.qpos[so101.GRIPPER], self._jaw_opening)
        self.periods += 1
        self._report(CONTROL_PERIOD)

    def picture(self) -> NDArray[np.uint8]:
        """What the camera sees now, in RGB."""
        settings = self._settings
        if self._renderer is None:
            self._renderer = mujoco.Renderer(self.model, settings.image_height, settings.image_width)
            # Drawing fresh noise costs more than rendering, so each picture takes a random stretch of this.
            size = _NOISE_PICTURES * settings.image_height * settings.image_width * 3
            self._noise = np.rint(self._random.normal(0, settings.sensor_noise, size)).astype(np.int16)
        self._renderer.update_scene(self.data, "front")
        clean = self._renderer.render()
        if flicker := self.scenery.flicker:
            bands = np.sin(np.arange(len(clean)) * 20 / len(clean) + 1.7 * self.time).reshape(-1, 1, 1)
            drift = np.sin(self.time / np.array([23, 29, 37])) / 3 + math.sin(self.time / 11)
            clean = (clean * (1 + flicker * (bands / 2 + drift)).astype(np.float32)).astype(np.int16)
        start = self._random.integers(self._noise.size - clean.size)
        noisy = clean + self._noise[start : start + clean.size].reshape(clean.shape)
        return np.asarray(noisy.clip(0, 255), dtype=np.uint8)

    def blocks(self) -> list[Block]:
        """The truth, for judging a run."""
        found = []
        for index, (colour, block) in enumerate(zip(self.scenery.blocks, self._geoms)):
            touched = {int(geom) for pair in self.data.contact.geom if block in pair for geom in pair}
            slow = np.abs(self.data.qvel[_JOINTS + 6 * index :][:3]).max() < _STILL
            centre = tuple(self.data.qpos[_JOINTS + 7 * index :][:3].tolist())
            resting = bool(slow) and touched == {block, self.model.geom("table").id}
            found.append(Block(colour, centre, self._table.cell_at(*centre[:2]), resting))
        return found

    def meddle(self, colour: str, spare: Container[Cell] = ()) -> bool:
        """Somebody moves this block to another free cell, if it lies clear of the hand."""
        blocks, index = self.blocks(), self.scenery.blocks.index(colour)
        clear = [
            cell for cell in self._table.cells() if math.dist(self._table.point(*cell), self._tip[:2]) > _ELBOW_ROOM
        ]
        free = [cell for cell in clear if cell not in spare and all(block.cell != cell for block in blocks)]
        if movable := bool(free) and blocks[index].resting and blocks[index].cell in clear:
            self._put(index, free[self._random.integers(len(free))])
        return movable

    def _put(self, index: int, cell: Cell) -> None:
        spread = self.scenery.carelessness
        across, down, yaw = self._random.uniform(-spread, spread, 3) if spread else (0, 0, 0)
        place = *self._table.point(cell[0] + across, cell[1] + down), self._surface + self._table.block_size / 2
        self.data.qpos[_JOINTS + 7 * index :][:7] = *place, math.cos(yaw / 2), 0, 0, math.sin(yaw / 2)

    def snapshot(self) -> dict[str, Any]:
        """What a real rig would keep while its computer restarts."""
        return {
            "periods": self.periods,
            "positions": self.data.qpos.tolist(),
            "servos": [[servo.table.hex(), servo.temperature, servo.setpoint] for servo in self.bus.servos],
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.periods = int(snapshot["periods"])
        self.data.qpos[:] = snapshot["positions"]
        for servo, (table, temperature, setpoint) in zip(self.bus.servos, snapshot["servos"], strict=True):
            servo.table[:], servo.temperature, servo.setpoint = bytes.fromhex(table), temperature, setpoint
        mujoco.mj_forward(self.model, self.data)

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def _report(self, seconds: float) -> None:
        directions = self._calibration.directions
        ticks = self._calibration.ticks(self.data.qpos[:_JOINTS] + self._backlash.lead).tolist()
        speeds = (self.data.qvel[:_JOINTS] * directions).tolist()
        torques = (self.data.actuator_force * directions).tolist()
        for servo, position, speed, torque in zip(self.bus.servos, ticks, speeds, torques):
            servo.feel(int(position), speed, torque / servo.stall_torque, seconds)
