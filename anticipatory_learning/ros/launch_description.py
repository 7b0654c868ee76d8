"""A stack as `ros2 launch` wants it. Only the launch files import this."""

import sys
import time
from collections.abc import Callable
from itertools import dropwhile
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from anticipatory_learning.errors import unknown
from anticipatory_learning.ros.program import RESPAWN_DELAY, Need, Program
from anticipatory_learning.ros.stacks import ARGUMENTS, Stack, prepare
from launch import LaunchDescription

_running: list[Stack] = []  # keeps each run directory's lock for as long as the launch lasts


def describe(name: str) -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(key, default_value=str(argument.default).lower(), description=argument.metadata["about"])
        for key, argument in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_nodes, args=[name])])


def _nodes(context: Any, name: str) -> list[Any]:
    given = context.launch_configurations
    # A launch file that includes ours has arguments of its own, so only those typed after ours can be mistakes.
    typed = dropwhile(lambda word: not word.endswith(f"{name}.launch.py"), sys.argv)
    for key, separator, _ in (word.partition(":=") for word in typed):
        if separator and key not in ARGUMENTS:
            raise unknown("argument", key, ARGUMENTS)
    stack = prepare(name, {key: given[key] for key in ARGUMENTS})
    _running.append(stack)
    nodes = [
        Node(
            package=program.package,
            executable=program.executable,
            arguments=program.arguments,
            additional_env=stack.environment,
            output="screen",
            sigterm_timeout=str(stack.exit_patience),
            respawn=program.need is not Need.VIEWER,
            respawn_delay=RESPAWN_DELAY,
            on_exit=_on_exit(program),
        )
        for program in stack.programs
    ]
    return [LogInfo(msg=f"Run directory: {stack.run.path}"), *nodes]


def _on_exit(program: Program) -> Callable[[Any, Any], Any]:
    started_at = time.monotonic()

    def ended(event: Any, context: Any) -> Any:
        nonlocal started_at
        lifetime, started_at = time.monotonic() - started_at, time.monotonic() + RESPAWN_DELAY
        fatal = not context.is_shutdown and program.ends_the_stack(event.returncode, lifetime)
        return Shutdown(reason=f"{event.process_name} has ended") if fatal else None

    return ended
