"""The executor's core: one action at a time, each ending in an experience."""

import math
from dataclasses import replace
from typing import Protocol

from anticipatory_learning.acting.body import Body, Interrupted, Waiting
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.safety.pain import Pain, Reflex

_HOMING_ATTEMPTS, _RETRY_AFTER = 3, 60.0
_MOST_PICTURES = 10  # times settled_pictures; a scene that never settles is taken as it is
_UNLATCHING = ("bump", "cliff")  # the watchdog lets these recur for ever
_COLLISIONS = ("stall", "current", *_UNLATCHING)


class Outlet(Protocol):
    def record(self, experience: Experience) -> None: ...
    def invite(self, percept: Percept) -> None: ...
    def wait_for(self, reason: str) -> None: ...


class Executor:
    """Give it each piece of news; it answers through the outlet, and moves through the body."""

    def __init__(self, outlet: Outlet, body: Body, settings: ExecutorSettings, camera: bool = True) -> None:
        self._outlet, self._body, self._settings, self._camera = outlet, body, settings, camera
        self._pain: Pain | None = None
        self._worst = Pain()
        self._percept: Percept | None = None
        self._agreeing: list[float] = []  # the times of the latest percepts that are all alike
        self._user_until = self._retry_at = self._sensed_at = -math.inf
        self._failed_homings, self._rewound = 0, False
        self._chosen: int | None = None
        self._invited: Percept | None = None
        self._reason: str | None = None
        self._life = self._live()
        next(self._life)

    def sense(self) -> None:
        """The body has had new telemetry."""
        if self._body.time < self._sensed_at:  # a simulator has started again from a moment ago
            self._rewound, self._percept = True, None
        self._sensed_at = self._body.time
        if self._body.busy and self._body.time < self._user_until:
            self._user_until = self._body.time + self._settings.user_priority
        next(self._life)

    def feel(self, pain: Pain) -> None:
        self._pain = pain
        self._worst = max(
            self._worst, pain, key=lambda felt: (felt.cause in _COLLISIONS and felt.reflex > 0, felt.level)
        )
        next(self._life)

    def see(self, percept: Percept | None) -> None:
        """None means that the camera has fallen silent."""
        if not self._camera:
            return
        if percept is None or percept != self._percept:
            self._agreeing = []
        if percept is not None:
            self._agreeing = [*self._agreeing, percept.time][-self._settings.settled_pictures :]
        self._percept = percept
        next(self._life)

    def give_way(self) -> None:
        """Somebody else has commanded the robot."""
        if not self._body.lack:
            self._user_until = self._body.time + self._settings.user_priority
            next(self._life)

    def choose(self, action: int) -> None:
        """Ignored unless the executor is waiting for an action."""
        if self._reason == "" and 0 <= action < len(self._body.actions):
            self._chosen = action
            next(self._life)

    def ask_again(self) -> None:
        """Repeats the invitation, if one stands."""
        self._invited = None
        next(self._life)

    def _live(self) -> Waiting[None]:
        body = self._body
        step: Experience | None = None
        while True:
            try:
                while obstacle := self._obstacle() or self._blindness():
                    self._report(obstacle)
                    yield
                self._rewound = False
                self._report(f"the {body.noun} to reach its place")
                yield from self._home()
                while True:
                    percept = yield from self._look()
                    if step:
                        worst = self._worst
                        self._outlet.record(replace(step, after=percept, pain=worst.level, pain_cause=worst.cause))
                        step = None
                    percept, action = yield from self._await_action(percept)
                    self._report(f"{body.actions[action]} to finish")
                    step, self._worst = Experience(percept, action, percept), Pain()
                    yield from self._watch(body.perform(body.actions[action], self._percept))
            except Interrupted as interruption:
                # Only a step that the world itself cut short says anything about the action.
                cut_short = step and not self._rewound and (interruption.by_the_world or not step.completed)
                step = replace(step, completed=False) if step and cut_short else None
                if not step:
                    body.forget_place()
                yield

    def _obstacle(self) -> str:
        body = self._body
        if self._pain is None:
            return "the watchdog"
        if self._pain.reflex is not Reflex.NONE:
            return f"the watchdog. {self._pain.explanation}"
        if body.lack:
            return body.lack
        if body.time < self._retry_at:
            return body.stuck
        return f"the user to finish commanding the {body.noun}" if body.time < self._user_until else ""

    def _blindness(self) -> str:
        return "the camera" if self._camera and self._percept is None else ""

    def _report(self, reason: str) -> None:
        if reason != self._reason:
            self._reason = reason
            self._outlet.wait_for(reason)

    def _pause(self) -> Waiting[None]:
        yield
        if self._obstacle() or self._rewound:
            pain = self._pain or Pain()
            raise Interrupted(by_the_world=pain.cause in _COLLISIONS and pain.reflex is not Reflex.NONE)

    def _watch(self, motion: Waiting[None]) -> Waiting[None]:
        for _ in motion:
            yield from self._pause()

    def _home(self) -> Waiting[None]:
        try:
            yield from self._watch(self._body.home())
        except Interrupted:
            self._failed_homings += not self._obstacle() or bool(self._pain and self._pain.cause in _UNLATCHING)
            if self._failed_homings >= _HOMING_ATTEMPTS:
                self._retry_at = self._body.time + _RETRY_AFTER
            raise
        self._failed_homings = 0

    def _look(self) -> Waiting[Percept]:
        """A percept that several pictures taken after the motion agree on."""
        since, needed = self._body.time, self._settings.settled_pictures
        taken: set[float] = set()
        while self._camera:
            if self._percept is None:
                self._report(self._blindness())
            elif self._percept.time >= since:
                taken.add(self._percept.time)
                if (self._settled() and self._agreeing[0] >= since) or len(taken) >= _MOST_PICTURES * needed:
                    break
            yield from self._pause()
        return self._body.percept(self._percept)

    def _settled(self) -> bool:
        return not self._camera or len(self._agreeing) == self._settings.settled_pictures

    def _await_action(self, percept: Percept) -> Waiting[tuple[Percept, int]]:
        self._chosen, self._reason, self._invited = None, "", percept
        self._outlet.invite(percept)
        while self._chosen is None:
            yield from self._pause()
            if self._blindness():
                raise Interrupted(by_the_world=False)
            if self._chosen is None and self._settled() and (now := self._body.percept(self._percept)) != self._invited:
                percept = self._invited = now
                self._outlet.invite(percept)
        return percept, self._chosen
