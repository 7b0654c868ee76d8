"""The simulated rig: emulated servos that move a MuJoCo arm, and a camera that watches it."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.devices import paths, so101, sts3215
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.settings import CONTROL_PERIOD, MotionSettings
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.worlds import servo_emulator
from anticipatory_learning.worlds.bus_emulator import EmulatedBus
from anticipatory_learning.worlds.rig_scene import BLOCK_COLOUR, TIME_STEP, scene_xml
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

# MuJoCo chooses its OpenGL at import. This one needs no screen.
os.environ.setdefault("MUJOCO_GL", "osmesa")
import mujoco

_JOINTS = len(so101.JOINTS)
_STILL = 0.005  # m/s and rad/s
_NOISE_PICTURES = 4


class Block(NamedTuple):
    colour: str
    centre: tuple[float, ...]
    cell: Cell
    resting: bool


class Rig:
    """Starts with the arm parked and limp, and the block in a random cell."""

    def __init__(
        self,
        settings: RigSettings,
        table: Table,
        motion: MotionSettings,
        calibration: Calibration = SIMULATED_CALIBRATION,
    ) -> None:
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
        cell = table.cells()[self._random.integers(table.rows * table.columns)]
        self.data.qpos[:_JOINTS] = paths.parked(table, motion)
        self.data.qpos[_JOINTS : _JOINTS + 3] = (
            *table.point(*cell),
            table.table_height + table.block_size / 2,
        )
        mujoco.mj_forward(self.model, self.data)
        self._report(0.0)

    @property
    def time(self) -> float:
        return self.periods * CONTROL_PERIOD

    @property
    def still(self) -> bool:
        return bool(np.abs(self.data.qvel[: _JOINTS + 3]).max() < _STILL)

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
        self.data.ctrl[:] = self._calibration.angles(np.array([servo.setpoint for servo in servos]))
        mujoco.mj_step(model, self.data, round(CONTROL_PERIOD / TIME_STEP))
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
        start = self._random.integers(self._noise.size - clean.size)
        noisy = clean + self._noise[start : start + clean.size].reshape(clean.shape)
        return np.asarray(noisy.clip(0, 255), dtype=np.uint8)

    def blocks(self) -> list[Block]:
        """The truth, for judging a run."""
        block = self.model.geom("block").id
        touched = {int(geom) for pair in self.data.contact.geom if block in pair for geom in pair}
        slow = np.abs(self.data.qvel[_JOINTS : _JOINTS + 3]).max() < _STILL
        centre = tuple(self.data.qpos[_JOINTS : _JOINTS + 3].tolist())
        resting = bool(slow) and touched == {block, self.model.geom("table").id}
        return [Block(BLOCK_COLOUR, centre, self._table.cell_at(*centre[:2]), resting)]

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
        ticks = self._calibration.ticks(self.data.qpos[:_JOINTS]).tolist()
        speeds = (self.data.qvel[:_JOINTS] * directions).tolist()
        torques = (self.data.actuator_force * directions).tolist()
        for servo, position, speed, torque in zip(self.bus.servos, ticks, speeds, torques):
            servo.feel(int(position), speed, torque / servo.stall_torque, seconds)
