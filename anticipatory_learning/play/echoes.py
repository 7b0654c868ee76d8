"""The long-term memory of play: behaviours as echo-state networks that can replay them."""

from typing import Any, NamedTuple

import numpy as np

from anticipatory_learning.checks import checked
from anticipatory_learning.compiled import Array, one_thread

_UNITS, _RADIUS, _LEAK = 48, 0.8, 0.4
# What the present sensors can explain is left to them, since that carries over to other speeds.
_SENSOR_RIDGE, _RESERVOIR_RIDGES = 0.001, (1.0, 0.003)
_FAITHFUL, _NEW = 0.15, 0.12  # root mean square errors of a command
_EXAMPLES = 50


class Echo(NamedTuple):
    """`readout` turns features into commands. The examples are features and commands from when it was played."""

    readout: Array
    features: Array
    commands: Array

    def respond(self, features: Array) -> Array:
        return np.asarray(np.tanh(features @ self.readout))

    def miss(self, other: "Echo") -> float:
        return float(np.sqrt(((self.respond(other.features) - other.commands) ** 2).mean()))


class BehaviourMemory:
    """One reservoir listens to the sensors, and each behaviour is a readout of it. Call `sense` in every step."""

    def __init__(self, sensors: int, motors: int, size: int, stretch: int, seed: int) -> None:
        self.sensors, self.motors, self._size, self._stretch = sensors, motors, size, stretch
        random = np.random.default_rng(seed)
        links = random.standard_normal((_UNITS, _UNITS))
        inbound = random.standard_normal((_UNITS, sensors + 1)) / np.sqrt(sensors + 1)
        self._reservoir = np.hstack([inbound, links * _RADIUS / np.abs(np.linalg.eigvals(links)).max()])
        self._features = np.zeros(sensors + 1 + _UNITS)  # the sensors, a constant, and the reservoir's state
        self._features[sensors] = 1
        self._played: list[Array] = []
        self.echoes: list[Echo] = []

    def __len__(self) -> int:
        return len(self.echoes)

    def sense(self, sensors: Array) -> None:
        features = self._features
        features[: self.sensors] = sensors
        features[-_UNITS:] += _LEAK * (np.tanh(self._reservoir @ features) - features[-_UNITS:])

    def replay(self, number: int) -> Array:
        """That behaviour's commands for the present moment."""
        return self.echoes[number].respond(self._features)

    def watch(self, commands: Array) -> None:
        """Play has answered the present sensors with these."""
        self._played.append(np.concatenate([self._features, commands]))
        if len(self._played) >= self._stretch:
            with one_thread():
                self._consider(*np.hsplit(np.array(self._played), [-self.motors]))
            self.interrupt()

    def interrupt(self) -> None:
        self._played = []

    def examples(self) -> list[tuple[Array, Array]]:
        """Sensors and commands of each behaviour."""
        return [(echo.features[:, : self.sensors], echo.commands) for echo in self.echoes]

    def state(self) -> dict[str, Any]:
        own = {"reservoir": self._reservoir, "features": self._features.copy()}
        return own | {"played": list(self._played), "echoes": list(self.echoes)}

    def restore(self, state: dict[str, Any]) -> None:
        width, motors = len(self._features), self.motors
        self._reservoir = checked("reservoir", state["reservoir"], width, rows=True).reshape(_UNITS, width)
        self._features = checked("features", state["features"], width)
        self._played = [checked("played", row, width + motors) for row in state["played"]]
        self.echoes = [
            Echo(*(checked("echo", *part, rows=True) for part in zip(echo, (motors, width, motors), strict=True)))
            for echo in state["echoes"]
        ]

    def _consider(self, features: Array, commands: Array) -> None:
        """It is kept if it can be replayed, and no stored one would have done the same."""
        drives = np.arctanh(commands.clip(-0.995, 0.995))
        some = np.linspace(0, len(features) - 1, min(_EXAMPLES, len(features))).astype(int)
        for ridge in _RESERVOIR_RIDGES:
            penalty = len(features) * np.repeat([_SENSOR_RIDGE, ridge], [self.sensors + 1, _UNITS])
            readout = np.linalg.solve(features.T @ features + np.diag(penalty), features.T @ drives)
            new = Echo(readout, features[some], commands[some])
            if new.miss(new) <= _FAITHFUL:
                break
        if new.miss(new) > _FAITHFUL or any(old.miss(new) < _NEW for old in self.echoes):
            return
        if len(self.echoes) < self._size:
            self.echoes.append(new)
            return
        # The most dispensable one goes: that which another replays best. The rest keep their numbers.
        rivals = [*self.echoes, new]
        misses = [min(other.miss(echo) for other in rivals if other is not echo) for echo in rivals]
        if (weakest := int(np.argmin(misses))) < len(self.echoes):
            self.echoes[weakest] = new
