"""`anticipate goal`, `stop`, `resume` and `status`: commands to a running stack."""

import contextlib
import math
import sys
from argparse import Namespace
from typing import Any

from anticipatory_robot import msg

from anticipatory_learning.devices import so101
from anticipatory_learning.ros import messages
from anticipatory_learning.ros.client import NoAnswer, StackClient
from anticipatory_learning.ros.node import NEWEST

_STRAGGLERS = 3.5  # s to wait for the other nodes, once one has answered


def goal(options: Namespace) -> int:
    said = ""

    def show(feedback: Any) -> None:
        nonlocal said
        if (line := describe_feedback(feedback)) != said:
            print(said := line, flush=True)

    with StackClient(options.namespace, options.network) as client:
        result = client.result(client.send_goal(options.colour, options.x, options.y, show))
    return _conclude(result.reached, result.message)


def describe_feedback(feedback: Any) -> str:
    if feedback.waiting_for:
        return f"Waiting for {feedback.waiting_for}"
    return f"Step {feedback.steps + 1}: {' '.join(feedback.remaining)}"


def stop(options: Namespace) -> int:
    return _tell_watchdog(options, "stop")


def resume(options: Namespace) -> int:
    return _tell_watchdog(options, "resume")


def _tell_watchdog(options: Namespace, order: str) -> int:
    with StackClient(options.namespace, options.network) as client:
        response = client.tell_watchdog(order)
    return _conclude(response.success, response.message)


def _conclude(success: bool, message: str) -> int:
    print(message, file=sys.stdout if success else sys.stderr)
    return int(not success)


def status(options: Namespace) -> int:
    with StackClient(options.namespace, options.network) as client:

        def news() -> list[Any]:
            motors, percept = (
                client.latest(msg.MotorState, "motor_state", NEWEST),
                client.latest(msg.Percept, "percept", NEWEST),
            )
            return [client.pain, client.situation, client.status, motors, percept]

        client.wait(lambda: any(news()), "a stack")
        with contextlib.suppress(NoAnswer):
            client.wait(lambda: all(news()), "every node", _STRAGGLERS)
        parts = zip(
            ("Watchdog", "Executor", "Learner", "Arm", "Camera"),
            (_pain, _situation, describe_status, _arm, _grid),
            news(),
        )
    for title, describe, message in parts:
        print(f"{title + ':':<10}", (describe(message) if message else "no news").replace("\n", "\n" + " " * 11))
    return 0


def _pain(pain: Any) -> str:
    return str(pain.explanation or "no pain")


def _situation(situation: Any) -> str:
    return f"{situation.experiences} experiences; " + (
        f"waiting for {situation.waiting_for}" if situation.waiting_for else "ready"
    )


def describe_status(learner: Any) -> str:
    rate = "" if math.isnan(learner.prediction_rate) else f", {learner.prediction_rate:.0%} of recent predictions held"
    activity = "finished" if learner.finished and learner.activity == "idle" else learner.activity
    return f"{learner.learning_actions} actions, {learner.rules} rules, {learner.edges} edges{rate} ({activity})"


def _arm(message: Any) -> str:
    motors = messages.motors_of(message)
    x, y, z = so101.tip(motors.position)
    lines = [f"fingertip at x {x:.3f}, y {y:.3f}, z {z:.3f} m; torque {'on' if motors.output_limit.any() else 'off'}"]
    for name, angle, degrees, amperes in zip(so101.NAMES, motors.position, motors.temperature, motors.current):
        lines.append(f"{name:<14}{angle:+.2f} rad  {degrees:.0f} C  {amperes:.2f} A")
    return "\n".join(lines)


def _grid(percept: Any) -> str:
    width = max(map(len, percept.colours))
    names = [f"{percept.colours[cell] if cell else '.':<{width}}" for cell in percept.cells]
    return "\n".join(
        " ".join(names[at : at + percept.columns]).rstrip() for at in range(0, len(names), percept.columns)
    )
