"""Each stack's nodes and parameters, prepared once for the launch files and for `anticipate run`."""

import json
import os
import shutil
import time
from collections.abc import Mapping
from dataclasses import fields
from typing import NamedTuple

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.ros import ecosystem_stack, eye_hand_stack, isolation, play_stack, sides
from anticipatory_learning.ros.blueprint import Arguments, Blueprint, Group
from anticipatory_learning.ros.parameter_writer import parameter_text
from anticipatory_learning.ros.parameters import NODE_SETTINGS, Parameters, read_parameter_file
from anticipatory_learning.ros.program import Need, Program
from anticipatory_learning.storage.documents import FORMAT, write_atomically
from anticipatory_learning.storage.run_directory import RunDirectory

STACKS = {"eye_hand": eye_hand_stack.blueprint, "ecosystem": ecosystem_stack.blueprint, "play": play_stack.blueprint}
ARGUMENTS = {described.name: described for described in fields(Arguments)}


class Stack(NamedTuple):
    programs: list[Program]
    environment: dict[str, str]
    run: RunDirectory
    namespace: str
    exit_patience: float
    """Seconds that the nodes get to park the arm, or to save, before they are killed."""


def prepare(name: str, given: Mapping[str, str], extra: Parameters | None = None) -> Stack:
    """Checks all that can be checked before anything starts, then claims and fills the run directory."""
    if name not in (*STACKS, "inspect"):
        raise unknown("stack", name, [*STACKS, "inspect"])
    for key in given:
        if key not in ARGUMENTS:
            raise unknown("argument", key, ARGUMENTS)
    arguments = Arguments.pick(given)
    if arguments.body and name != "play":
        raise InputError("body belongs to the play stack: leave it out.")
    namespace = isolation.checked_namespace(arguments.namespace)
    if arguments.rviz and not shutil.which("rviz2"):
        raise InputError("rviz2 is not installed: source a ROS 2 that has it, or leave rviz:=true out.")
    environment = isolation.environment(arguments.network) | {isolation.LAUNCHER_VARIABLE: str(os.getpid())}
    if name == "inspect":
        return _inspection(arguments, namespace, environment)
    run = RunDirectory(
        arguments.run_dir or f"runs/{name}-{time.strftime('%Y%m%d-%H%M%S')}{namespace.rstrip('/').replace('/', '-')}"
    )

    def choices(scope: str, home: RunDirectory) -> Parameters:
        stored = home if home.description.exists() else run
        chosen = (
            read_parameter_file(arguments.params_file, scope) if arguments.params_file else stored.stored_parameters()
        )
        for node, values in (extra or {}).items():
            chosen.setdefault(node, {}).update(values)
        return chosen

    blueprint = STACKS[name](arguments, namespace, run, choices)
    watched = next(group.namespace for group in blueprint.groups if "executor" in group.nodes)
    blueprint = blueprint._replace(groups=[sides.share_of(arguments.side, group) for group in blueprint.groups])
    try:
        _claim(run, blueprint, arguments.has_devices)
    except BaseException:
        run.release()
        raise
    programs = [
        Program(isolation.PACKAGE, node, _arguments(group, node, arguments.log_level), need)
        for group in blueprint.groups
        for node in group.nodes
        for need in [Need.SPARE if node in blueprint.spare else Need.ESSENTIAL]
    ]
    if arguments.rviz:
        programs.append(_rviz(name, watched))
    return Stack(programs, environment, run, namespace, blueprint.exit_patience)


def _inspection(arguments: Arguments, namespace: str, environment: dict[str, str]) -> Stack:
    from anticipatory_learning.views.life import Life

    if not arguments.run_dir:
        raise InputError("Name the run to show, as run_dir:=runs/first.")
    life = Life(arguments.run_dir)
    life.learner()
    shown = [
        "-p",
        f"shown_run:={json.dumps(str(life.run.path), ensure_ascii=False)}",
        "--log-level",
        arguments.log_level,
    ]
    programs = [Program(isolation.PACKAGE, "inspector", [*_scope(namespace), *shown])]
    return Stack(programs + [_rviz(life.stack, namespace)] * arguments.rviz, environment, life.run, namespace, 5.0)


def _rviz(view: str, namespace: str) -> Program:
    return Program(
        "rviz2", "rviz2", ["-d", str(isolation.config_file(f"{view}.rviz")), *_scope(namespace)], Need.VIEWER
    )


def _scope(namespace: str) -> list[str]:
    return ["--ros-args", "-r", f"__ns:={namespace}", "-r", "/clock:=clock"]


def _arguments(group: Group, node: str, log_level: str) -> list[str]:
    scope = [*_scope(group.namespace), *sides.remappings(group, node)]
    return [*scope, "--params-file", str(group.run.parameters), "--log-level", log_level]


def _claim(run: RunDirectory, blueprint: Blueprint, has_devices: bool) -> None:
    """A start that is refused leaves no new directory behind."""
    if existed := run.path.is_dir():
        run.claim("stack")
    for group in blueprint.groups:
        if group.run.path.is_dir():
            group.run.await_nodes(list(NODE_SETTINGS), blueprint.exit_patience)
        if has_devices:
            isolation.claim_namespace(group.namespace).close()
        group.run.check(group.rig)
    blueprint.check()
    if not existed:
        run.claim("stack")
    for group in blueprint.groups:
        group.run.path.mkdir(exist_ok=True)
        group.run.describe(group.rig, group.chosen)
        _write_parameters(group)
    blueprint.furnish()


def _write_parameters(group: Group) -> None:
    sim = group.rig["sim"]
    if sim:
        group.run.simulated_port.unlink(missing_ok=True)  # after a reboot it could lead anywhere
    # The arm's driver alone needs every tick of /clock. The others read robot time from the stamps.
    sections = {
        f"/**/{node}": values | {"use_sim_time": sim and node == "arm_driver"} for node, values in group.nodes.items()
    }
    heading = f"# Format {FORMAT}. Rewritten at every start: to change a value, use params_file.\n"
    write_atomically(group.run.parameters, (heading + parameter_text(sections)).encode())
