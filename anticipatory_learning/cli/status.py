"""`anticipate status`: what each part of a running stack is doing."""

import contextlib
import time
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from anticipatory_robot import msg

from anticipatory_learning.devices import so101
from anticipatory_learning.ros import base_messages, messages
from anticipatory_learning.ros.client import NoAnswer, StackClient
from anticipatory_learning.ros.node import LATCHED, NEWEST
from anticipatory_learning.ros.sides import SIMULATED
from anticipatory_learning.views.words import grid_text, rate_text

_MOST_PARTS = 5  # those of the eye-hand stack
_DISCOVERY, _STRAGGLERS = 2.0, 3.5  # s to wait for the other nodes to be found, and to answer


def status(options: Namespace) -> int:
    with StackClient(options.namespace, options.network) as client:

        def news() -> dict[str, tuple[Callable[[Any], str], Any]]:
            """Of the parts that this robot has."""
            parts: dict[str, tuple[Callable[[Any], str], Any]] = {"Watchdog": (_pain, client.pain)}
            for title, describe, kind, topic, qos in _PARTS:
                latest = client.latest(kind, topic, qos) or client.latest(kind, SIMULATED + topic, qos)
                if latest or client.node.count_publishers(topic):
                    parts[title] = describe, latest
            return {title: part for title, part in parts.items() if title != "Arm" or "Base" not in parts}

        client.wait(lambda: any(message for _, message in news().values()), "a stack")
        discovered = time.monotonic() + _DISCOVERY

        def complete() -> bool:
            heard = [message for _, message in news().values()]
            return all(heard) and (len(heard) == _MOST_PARTS or time.monotonic() > discovered)

        with contextlib.suppress(NoAnswer):
            client.wait(complete, "every node", _STRAGGLERS)
        parts = news()
    for title, (describe, message) in parts.items():
        print(f"{title + ':':<10}", (describe(message) if message else "no news").replace("\n", "\n" + " " * 11))
    return 0


def _pain(pain: Any) -> str:
    aches = [f"{variable} {level:.0%} of the way to its limit" for variable, level in zip(pain.variables, pain.levels)]
    return "\n".join(filter(None, [pain.explanation, *aches])) or "no pain"


def _base(message: Any) -> str:
    state, battery = base_messages.base_of(message), base_messages.battery_of(message.battery)
    return (
        f"at x {state.x:.2f}, y {state.y:.2f} m, heading {state.heading:+.2f} rad; "
        f"wheels draw {state.left_current:.2f} and {state.right_current:.2f} A\n"
        f"battery {battery.share:.0%}, {battery.voltage:.1f} V, {battery.temperature:.0f} C, {battery.supply.value}"
    )


def _situation(situation: Any) -> str:
    return f"{situation.experiences} experiences; " + (
        f"waiting for {situation.waiting_for}" if situation.waiting_for else "ready"
    )


def describe_status(learner: Any) -> str:
    rate = rate_text(learner.prediction_rate)
    activity = "finished" if learner.finished and learner.activity == "idle" else learner.activity
    return f"{learner.learning_actions} actions, {learner.rules} rules, {learner.edges} edges{rate} ({activity})"


def _arm(message: Any) -> str:
    motors = messages.motors_of(message)
    x, y, z = so101.tip(motors.position)
    lines = [f"fingertip at x {x:.3f}, y {y:.3f}, z {z:.3f} m; torque {'on' if motors.output_limit.any() else 'off'}"]
    for name, angle, degrees, amperes in zip(so101.NAMES, motors.position, motors.temperature, motors.current):
        lines.append(f"{name:<14}{angle:+.2f} rad  {degrees:.0f} C  {amperes:.2f} A")
    return "\n".join(lines)


def _sample(sample: Any) -> str:
    doing = "waiting or docking" if not sample.own else "trying something" if sample.explored else "behaving"
    return f"{sample.number} samples; {sample.motivation} rules, {doing}, satisfaction {sample.satisfaction:.2f}"


def _play(step: Any) -> str:
    doing = "free play" if step.recalled < 0 else f"replaying behaviour {step.recalled}"
    return f"{doing}, model error {step.error:.3f}, {step.behaviours} behaviours stored"


def _floor(context: Any) -> str:
    which = "not known" if context.floor < 0 else f"number {context.floor}"
    return f"{which}, of {context.floors} met; a wheel draws {context.drag:.2f} A to roll"


def _brain(brain: Any) -> str:
    lines = [f"{brain.samples} samples learned"]
    for name, context, error in zip(("world", "internal"), brain.contexts, brain.errors):
        lines.append(f"{name} model: error {error:.2f}, in context {context}")
    for one in brain.behaviours:
        stage = "a reflex" if one.reflex else f"evolving, with {one.exploration:.0%} random actions"
        lines.append(f"{one.motivation}: {stage}")
    lines += [
        f"beacon {thing}: worth touching, for {age:.0f} s" for thing, age in zip(brain.things, brain.due_after) if thing
    ]
    return "\n".join(lines)


def _grid(percept: Any) -> str:
    return grid_text(percept.cells, percept.columns, percept.colours)


_PARTS = (
    ("Executor", _situation, msg.Situation, "situation", LATCHED),
    ("Learner", describe_status, msg.LearnerStatus, "learner_status", LATCHED),
    ("Roaming", _sample, msg.Sample, "sample", NEWEST),
    ("Play", _play, msg.PlayStep, "play_step", NEWEST),
    ("Floor", _floor, msg.FloorContext, "floor_context", LATCHED),
    ("Brain", _brain, msg.Repertoire, "repertoire", LATCHED),
    ("Arm", _arm, msg.MotorState, "motor_state", NEWEST),
    ("Base", _base, msg.BaseState, "base_state", NEWEST),
    ("Camera", _grid, msg.Percept, "percept", NEWEST),
)
