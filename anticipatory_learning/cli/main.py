"""The command line. Each command is imported only when it runs, so that --help is quick."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from anticipatory_learning.errors import AnticipateError

_ROS_MODULES = ("rclpy", "anticipatory_robot", "ament_index_python")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="anticipate", description="A robot that learns what its actions do.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(module=module, function=name)
        if module in ("remote", "status"):
            added.add_argument("--namespace", default="", help="the stack's namespace")
            added.add_argument("--network", action="store_true", help="look for it on other machines too")
        return added

    run = command("run", "run", "Start a stack's nodes, as ros2 launch would.")
    run.add_argument("stack", help="eye_hand, ecosystem, play or inspect")
    run.add_argument(
        "arguments",
        nargs="*",
        metavar="name:=value",
        help="sim, port, camera, perception, robots, body, namespace, params_file, run_dir, rviz, network, side, "
        "log_level",
    )
    demo = command("demo", "demo", "Learn from nothing in simulation, then deliver the block.")
    demo.add_argument("--seed", type=int, default=0)
    demo.add_argument("--actions", type=int, default=200, help="the most learning actions (default: %(default)s)")
    learn = command("learn", "learn", "Learn a world in one process, without ROS.")
    learn.add_argument(
        "world",
        help="eye_hand, rig, ecosystem, barrel, humanoid, crates, key_door, ice, patrol, painter, safe, hanoi, "
        "or a Gymnasium id",
    )
    learn.add_argument("options", nargs="*", metavar="name=value", help="the world's own options, such as size=9")
    learn.add_argument("--steps", type=int, default=5000, help="the most steps (default: %(default)s)")
    learn.add_argument("--seed", type=int, default=0)
    learn.add_argument("--seeds", type=int, default=1, metavar="N", help="live N lives side by side, and give medians")
    learn.add_argument(
        "--goal", nargs=3, metavar=("COLOUR", "X", "Y"), help="on the rig, bring a block there afterwards"
    )
    learn.add_argument("--model", metavar="FILE", help="save the model here; if it exists, carry on from it")
    learn.add_argument("--pain-below", type=float, default=float("-inf"), metavar="REWARD", help="a lower reward hurts")
    learn.add_argument("--keep-going", action="store_true", help="go on training when nothing is left to try")
    learn.add_argument("--all-rules", action="store_true", help="list every rule")
    learn.add_argument(
        "--play", action="store_true", help="play, as a MuJoCo body does by default; try rule=plasticity"
    )
    learn.add_argument("--guided", type=int, default=0, metavar="STEPS", help="after play, seek reward for this long")
    learn.add_argument("--video", default="", metavar="FILE", help="film the end of play as .mp4, .webm or .avi")
    learn.add_argument("--video-seconds", type=float, default=30, metavar="S", help="how much (default: %(default)s)")
    goal = command("goal", "remote", "Bring the thing of a colour to a cell.")
    goal.add_argument("colour", help="such as blue")
    goal.add_argument("x", type=int, help="column, from 0 at the arm's right")
    goal.add_argument("y", type=int, help="row, from 0 nearest the arm")
    command("stop", "remote", "Hold the robot where it is, until resumed.")
    command("resume", "remote", "Let a stopped robot carry on.")
    command("dock", "remote", "Send a Create 2 to its dock.")
    command("undock", "remote", "Back a Create 2 off its dock.")
    motivate = command("motivate", "remote", "Make a roaming robot's motivation rule, or a playing one replay.")
    motivate.add_argument(
        "name", nargs="?", default="", help="such as feed, or 3; without one, the robot chooses again"
    )
    command("status", "status", "Show what the robot is doing, sees and has learned.")
    check = command("check", "check", "Find an SO-101 or a Create 2 and test it, without moving anything.")
    check.add_argument("arguments", nargs="*", metavar="name:=value", help="the options below, as run takes them")
    check.add_argument("--port", default="", help="by default, every USB serial adapter is tried")
    check.add_argument("--calibration", default="", metavar="FILE", help="by default, the one that LeRobot keeps")
    check.add_argument(
        "--params-file", default="", metavar="FILE", help="take the port, calibration and limits from it"
    )
    _add_vision(
        command("calibrate", "calibrate", "Move the arm about, and write the rig's parameter file."),
        command("see", "see", "Show what vision makes of a picture, and teach it colours."),
    )
    _add_inspection(
        command("report", "report", "Write one HTML page about a run."),
        command("rules", "rules", "List, explain or export a run's rules."),
        command("replay", "replay", "Learn again from a run or a bag, without the robot."),
    )
    emulate = command("emulate", "emulate", "Run an emulated robot on a pseudo-terminal, at real speed.")
    emulate.add_argument("robot", choices=["create2", "so101"])
    emulate.add_argument("--port", default="", metavar="PATH", help="put a link to the pseudo-terminal here")
    emulate.add_argument("--charge", type=float, default=0.9, help="a Create 2's battery (default: %(default)s)")
    emulate.add_argument("--calibration", default="", metavar="FILE", help="an SO-101's; written if it does not exist")
    return parser


def _add_inspection(
    report: argparse.ArgumentParser, rules: argparse.ArgumentParser, replay: argparse.ArgumentParser
) -> None:
    report.add_argument("run_dir", help="it may be live")
    report.add_argument("--output", default="", metavar="FILE", help="by default, the run's name with .html")
    rules.add_argument("run_dir", help="or a model file, to list or export")
    rules.add_argument("--action", default="", metavar="NAME", help="only this action's")
    rules.add_argument("--containing", default="", metavar="WORDS", help="only those with all of these")
    rules.add_argument("--reliability", type=float, default=0, metavar="SHARE", help="only those that held this often")
    ways = rules.add_mutually_exclusive_group()
    ways.add_argument("--export", default="", metavar="FILE", help="write them as .graphml, .dot or .json")
    ways.add_argument("--explain", default="", metavar="ACTION", help="what it is expected to do, and why")
    ways.add_argument("--plan", nargs=3, metavar=("COLOUR", "X", "Y"), help="the way to a goal, and why")
    rules.add_argument("--at", type=int, metavar="STEP", help="explain from after this step; by default the last")
    replay.add_argument("source", help="a run directory, or a rosbag2 recording")
    replay.add_argument(
        "arguments", nargs="*", metavar="name=value", help="a learner's settings, such as most_rules=20"
    )
    replay.add_argument("--output", default="", metavar="DIR", help="keep the result as a new run directory")
    replay.add_argument("--namespace", help="which robot's, in a bag of several")
    replay.add_argument("--map-only", action="store_true", help="of a roaming robot, leave the brain out")


def _add_vision(calibrate: argparse.ArgumentParser, see: argparse.ArgumentParser) -> None:
    calibrate.set_defaults(function="calibrate_rig")
    calibrate.add_argument("arguments", nargs="*", metavar="name:=value", help="the options below, as run takes them")
    calibrate.add_argument("--port", default="", help="the arm's serial device")
    calibrate.add_argument("--camera", default="", help="a device such as 0; by default, the topic image_raw")
    calibrate.add_argument("--namespace", default="", help="that topic's namespace")
    calibrate.add_argument("--calibration", default="", metavar="FILE", help="by default, the one that LeRobot keeps")
    calibrate.add_argument("--output", default="", metavar="FILE", help="default: rig.yaml, or simulated-rig.yaml")
    calibrate.add_argument("--yes", action="store_true", help="move without asking first")
    calibrate.add_argument("--no-screen", action="store_true", help="open no window")
    calibrate.add_argument("--sim", action="store_true", help="calibrate the simulated rig")
    calibrate.add_argument("--hard", action="store_true", help="with --sim: a random hard rig")
    calibrate.add_argument("--seed", default="", help="with --sim: which one")
    see.add_argument("picture", help="a JPEG or PNG file")
    see.add_argument("--rows", type=int)
    see.add_argument("--columns", type=int)
    see.add_argument("--corners", default="", metavar="X,Y,...", help="top left, top right, bottom right, bottom left")
    see.add_argument(
        "--click", nargs="+", default=[], metavar="NAME", help="point at these, or at corners, in a window"
    )
    see.add_argument("--output", default="", metavar="FILE", help="where to draw it; by default NAME.seen.png")
    see.add_argument("--save", default="", metavar="FILE", help="write the grid and the lesson as a parameter file")
    for parser in (calibrate, see):
        parser.add_argument("--params-file", default="", metavar="FILE", help="start from these parameters")
        parser.add_argument(
            "--teach", action="extend", nargs="+", default=[], metavar="NAME=X,Y", help="a pixel on a thing"
        )


def main(argv: Sequence[str] | None = None) -> int:
    options, late = (parser := _parser()).parse_known_args(argv)
    # argparse takes no more name=value words once an option has come between.
    words = getattr(options, "options", getattr(options, "arguments", None))
    if late and (words is None or any(word.startswith("-") for word in late)):
        parser.error(f"unrecognized arguments: {' '.join(late)}")
    if late and words is not None:
        words.extend(late)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _dispatch(options)
    except AnticipateError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(
            f"Cannot use {error.filename or 'the output'} ({error.strerror}): check it, and its disk.", file=sys.stderr
        )
        return 1


def _dispatch(options: argparse.Namespace) -> int:
    try:
        module = import_module(f"{__package__}.{options.module}")
    except ModuleNotFoundError as error:
        if error.name in _ROS_MODULES:
            from anticipatory_learning.ros.isolation import missing_ros

            raise missing_ros() from None
        raise
    return int(getattr(module, options.function)(options))
