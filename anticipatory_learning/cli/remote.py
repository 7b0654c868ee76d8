"""`anticipate goal`, `stop`, `resume`, `dock`, `undock` and `motivate`: commands to a running stack."""

import sys
from argparse import Namespace
from typing import Any

from anticipatory_robot import srv

from anticipatory_learning.ros.client import StackClient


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


def dock(options: Namespace) -> int:
    return _tell_watchdog(options, "dock")


def undock(options: Namespace) -> int:
    return _tell_watchdog(options, "undock")


def motivate(options: Namespace) -> int:
    with StackClient(options.namespace, options.network) as client:
        response = client.call(srv.Motivate, "executor/motivate", name=options.name)
    return _conclude(response.success, response.message)


def _tell_watchdog(options: Namespace, order: str) -> int:
    with StackClient(options.namespace, options.network) as client:
        response = client.tell_watchdog(order)
    return _conclude(response.success, response.message)


def _conclude(success: bool, message: str) -> int:
    print(message, file=sys.stdout if success else sys.stderr)
    return int(not success)
