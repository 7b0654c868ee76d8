"""What the playing bodies have in common."""

from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from anticipatory_learning.checks import checked

Array = NDArray[np.float64]
CONTROL_STEP = 0.04  # s
_PICTURE = 360, 480


def scene(bodies: str, actuators: str, time_step: float, defaults: str = "") -> str:
    return f"""<mujoco>
      <option timestep="{time_step}" integrator="implicitfast"/>
      <visual><headlight ambient="0.4 0.4 0.4"/><quality shadowsize="0"/></visual>
      <default>{defaults}</default>
      <asset>
        <texture type="skybox" builtin="gradient" rgb1="0.8 0.87 0.95" rgb2="1 1 1" width="32" height="32"/>
        <texture name="tiles" type="2d" builtin="checker" rgb1=".75 .75 .7" rgb2=".6 .6 .56" width="64" height="64"/>
        <material name="tiles" texture="tiles" texuniform="true"/>
      </asset>
      <worldbody><geom type="plane" size="0 0 1" material="tiles" contype="1" conaffinity="1"/>{bodies}</worldbody>
      <actuator>{actuators}</actuator>
    </mujoco>"""


class PhysicalBody(gymnasium.Env[Array, Array]):
    """Commands from -1 to 1 span each servo's range. `info` has the `situation`, which tells where the body is."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / CONTROL_STEP)}  # noqa: RUF012

    def __init__(self, xml: str, noise: float, render_mode: str | None) -> None:
        self.model = mujoco.MjModel.from_xml_string(xml)
        self.data, self._noise, self.render_mode = mujoco.MjData(self.model), noise, render_mode
        low, high = self.model.actuator_ctrlrange.T
        self._middle, self._reach = (low + high) / 2, (high - low) / 2
        self.action_space = spaces.Box(-1, 1, (self.model.nu,), np.float64)
        self.observation_space = spaces.Box(-2, 2, (self.model.nu,), np.float64)
        self._renderer: Any = None

    def sensors(self) -> Array:
        raise NotImplementedError

    def judge(self) -> tuple[float, bool, dict[str, Any]]:
        """The reward, whether the episode is over, and the info."""
        raise NotImplementedError

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        mujoco.mj_resetData(self.model, self.data)
        mujoco.mj_forward(self.model, self.data)
        return self._observe(), self.judge()[2]

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self.data.ctrl[:] = self._middle + self._reach * checked("action", action, self.model.nu)
        mujoco.mj_step(self.model, self.data, round(CONTROL_STEP / self.model.opt.timestep))
        reward, over, info = self.judge()
        return self._observe(), reward, over, False, info

    def render(self) -> Any:
        self._renderer = self._renderer or mujoco.Renderer(self.model, *_PICTURE)
        self._renderer.update_scene(self.data, "watching")
        return self._renderer.render()

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
            self._renderer = None

    def _observe(self) -> Array:
        noisy = self.sensors() + self.np_random.normal(0, self._noise, self.model.nu)
        return np.asarray(noisy.clip(-2, 2))
