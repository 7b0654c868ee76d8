"""A stack as `ros2 launch` wants it. Only the launch files import this."""

from difflib import get_close_matches
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from anticipatory_learning.errors import unknown
from anticipatory_learning.ros.stacks import ARGUMENTS, EXIT_PATIENCE, Stack, prepare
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
    # An including launch file has arguments of its own, so only near misses count as mistakes.
    for key in given.keys() - ARGUMENTS.keys():
        if get_close_matches(key, ARGUMENTS, cutoff=0.85):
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
            sigterm_timeout=str(EXIT_PATIENCE),
            on_exit=_shut_down if program.essential else None,
        )
        for program in stack.programs
    ]
    return [LogInfo(msg=f"Run directory: {stack.run.path}"), *nodes]


def _shut_down(event: Any, context: Any) -> Any:
    return None if context.is_shutdown else Shutdown(reason=f"{event.process_name} has ended")
