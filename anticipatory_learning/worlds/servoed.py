"""Any Gymnasium body with continuous actions, as the rules of play need it."""

from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium import spaces

from anticipatory_learning.errors import InputError
from anticipatory_learning.worlds.physics import Array, PhysicalBody

_FULL_TORQUE_AT, _DAMPING_TIME = 0.5, 0.04  # of half a joint's range; s
_UNLIMITED = np.pi  # half the range of a joint that has none


def playable(world: gymnasium.Env[Any, Any]) -> gymnasium.Env[Array, Array]:
    """With sensors and commands from -1 to 1."""
    actions = world.action_space
    if not (isinstance(actions, spaces.Box) and actions.is_bounded()):
        raise InputError(f"Play needs continuous actions with finite bounds, not {actions}.")
    if isinstance(world.unwrapped, PhysicalBody):
        return world
    model = getattr(world.unwrapped, "model", None)
    jointed = isinstance(model, mujoco.MjModel) and (model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT).all()
    return Servoed(world) if jointed and actions.shape == (model.nu,) else Scaled(world)  # type: ignore[union-attr]


class Scaled(gymnasium.Wrapper[Array, Array, Any, Any]):
    """A sense without bounds is scaled by the farthest that it has been."""

    def __init__(self, world: gymnasium.Env[Any, Any]) -> None:
        super().__init__(world)
        senses: Any = spaces.flatten_space(world.observation_space)
        self._actions: Any = world.action_space
        low, high = senses.low.astype(float).clip(-1e6, 1e6), senses.high.astype(float).clip(-1e6, 1e6)
        self._bounded = (high - low < 1e6) & (high > low)
        self._middle = np.where(self._bounded, (low + high) / 2, 0)
        self._reach = np.where(self._bounded, (high - low) / 2, 1)
        self.action_space = spaces.Box(-1, 1, (spaces.flatdim(self._actions),), np.float64)
        self.observation_space = spaces.Box(-1, 1, low.shape, np.float64)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._sensors(observation), info

    def step(self, action: Array) -> Any:
        observation, *rest = self.env.step(self._action(np.clip(action, -1, 1)))
        return self._sensors(observation), *rest

    def _action(self, commands: Array) -> Any:
        low, high = self._actions.low, self._actions.high
        return (low + (high - low) * (commands.reshape(low.shape) + 1) / 2).astype(low.dtype).clip(low, high)

    def _sensors(self, observation: Any) -> Array:
        off = np.asarray(spaces.flatten(self.env.observation_space, observation), float) - self._middle
        self._reach = np.maximum(self._reach, np.abs(off))
        return np.asarray(off / self._reach)


class Servoed(Scaled):
    """Each motor becomes a damped position servo of the same strength, closed at the rate of the physics.

    The sensors are the joints' positions, in the motors' order. A fall ends nothing, since it is part of play.
    """

    def __init__(self, world: Any) -> None:
        super().__init__(world)
        model, self._data = world.unwrapped.model, world.unwrapped.data
        joints, gear = model.actuator_trnid[:, 0], model.actuator_gear[:, 0]
        ends = np.where(model.jnt_limited[joints, None], model.jnt_range[joints], (-_UNLIMITED, _UNLIMITED))
        self._middle, self._reach = ends.mean(axis=1) * gear, np.ptp(ends, axis=1) / 2 * gear
        self.observation_space = spaces.Box(-2, 2, (model.nu,), np.float64)
        if not model.actuator_biastype.any():  # otherwise it has servos already
            low, high = self._actions.low, self._actions.high
            strength = (high - low) / 2 * model.actuator_gainprm[:, 0]
            stiffness = strength / _FULL_TORQUE_AT / self._reach
            model.actuator_gainprm[:, 0] = gain = stiffness * self._reach * 2 / (high - low)
            rest = stiffness * self._middle - gain * (low + high) / 2
            model.actuator_biasprm[:, :3] = np.column_stack([rest, -stiffness, -_DAMPING_TIME * stiffness])
            model.actuator_biastype[:] = mujoco.mjtBias.mjBIAS_AFFINE
            model.actuator_forcelimited[:], model.actuator_forcerange[:] = True, np.column_stack([-strength, strength])
            model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST

    def step(self, action: Array) -> Any:
        observation, reward, _, _, info = self.env.unwrapped.step(self._action(np.clip(action, -1, 1)))
        return self._sensors(observation), reward, False, False, info

    def _sensors(self, observation: Any) -> Array:
        return np.asarray(((self._data.actuator_length - self._middle) / self._reach).clip(-2, 2))
