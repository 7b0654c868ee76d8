"""`anticipate calibrate`: from a rig that has just been laid out to its parameter file."""

import os
import shlex
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from typing import Any

from anticipatory_learning.calibrating.real_bench import Grab, RealBench
from anticipatory_learning.calibrating.session import Bench, calibrate
from anticipatory_learning.cli.arguments import given_options, points_of, save_parameters
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.isolation import checked_namespace
from anticipatory_learning.ros.parameters import for_node, read_parameter_file
from anticipatory_learning.settings import typed, user_path
from anticipatory_learning.views.window import Window
from anticipatory_learning.vision.capture import Capture
from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.settings import CaptureSettings

_OPTIONS = ("port", "camera", "calibration", "params_file", "output", "namespace", "sim", "seed", "hard")
_OLDEST = 5.0  # s; a stamp older than this is from another clock
_WARNING = (
    "The arm will reach out level, 0.45 m from its base, and then move over the grid for two minutes.\n"
    "Clear that space, put a block on the grid, and keep a hand on the power switch. Ctrl-C stops it."
)


def calibrate_rig(options: Namespace) -> int:
    named = given_options(options, _OPTIONS)
    namespace = checked_namespace(named["namespace"])
    simulated = typed("sim", bool, named["sim"])
    file = named["output"] or ("simulated-rig.yaml" if simulated else "rig.yaml")
    given = read_parameter_file(named["params_file"], namespace) if named["params_file"] else {}
    entered = {name: named[name] for name in ("port", "camera", "calibration", "seed", "hard") if named[name]}
    if named["calibration"]:
        entered["calibration"] = str(user_path(named["calibration"]).absolute())
    values: dict[str, Any] = {}
    for node in ("arm_simulator", "executor", "camera", "arm_driver"):
        values |= for_node(node, given, {node: entered})
    output, pointed = user_path(file).absolute(), points_of(options.teach)
    if output.is_dir() or not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise InputError(f"Cannot write {output}: give --output a file in a folder of yours.")
    if simulated and named["port"]:
        raise InputError("--port names a real arm: leave out either it or --sim.")
    with ExitStack() as cleanup:
        bench = _simulated(values, cleanup) if simulated else _real(values, namespace, cleanup)
        if not simulated and not options.yes:
            _ask_leave()
        show = _window(cleanup) if not options.no_screen else None
        found = calibrate(bench, values, pointed, lambda line: print(line, flush=True), show)
    kept = {name: values[name] for name in entered}
    # What was found on a simulated arm must not set a real one moving.
    save_parameters(file, given, kept | found | {"confirmed": not simulated}, "calibrate")
    things = [colour for colour in found["colours"] if colour != found["marker_colour"]]
    print(f"The marker is {found['marker_colour']}, and the blocks are {', '.join(things)}. To start learning:")
    words = ["sim:=false"] * (not simulated) + [f"namespace:={namespace}"] * (namespace != "/")
    print(" ", shlex.join(["anticipate", "run", "eye_hand", *words, f"params_file:={file}"]))
    return 0


def _ask_leave() -> None:
    if not sys.stdin.isatty():
        raise InputError("Calibration moves the arm, and there is no terminal to ask on: add --yes.")
    print(_WARNING, "Start? [y/N] ", sep="\n", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Nothing was moved.")


def _window(cleanup: ExitStack) -> Callable[[Picture], None] | None:
    """The window only shows what goes on, so there is no harm in having none."""
    with suppress(InputError):
        window = cleanup.enter_context(closing(Window()))
        return lambda picture: window.show(picture, "anticipate calibrate")
    return None


def _simulated(values: dict[str, Any], cleanup: ExitStack) -> Bench:
    from anticipatory_learning.devices.settings import MotionSettings
    from anticipatory_learning.table import Table
    from anticipatory_learning.worlds.rig import Rig
    from anticipatory_learning.worlds.rig_calibration import SimulatedBench
    from anticipatory_learning.worlds.rig_settings import RigSettings

    rig = Rig(RigSettings.pick(values), Table.pick(values), MotionSettings.pick(values))
    return SimulatedBench(cleanup.enter_context(closing(rig)))


def _real(values: Mapping[str, Any], namespace: str, cleanup: ExitStack) -> Bench:
    grab = _device(values, cleanup) if values["camera"] else _topic(namespace, cleanup)
    return cleanup.enter_context(closing(RealBench(values, grab)))


def _device(values: Mapping[str, Any], cleanup: ExitStack) -> Grab:
    capture = cleanup.enter_context(closing(Capture(CaptureSettings.pick(values))))
    if capture.is_file:
        raise InputError(f"{capture.path} is a recording, but calibration must watch the arm move: give a device.")

    def grab() -> tuple[float, Picture] | None:
        if (picture := capture.read()) is None:
            time.sleep(capture.period)
            return None
        return 0.0, picture

    return grab


def _topic(namespace: str, cleanup: ExitStack) -> Grab:
    from anticipatory_learning.ros.client import NoAnswer, StackClient
    from anticipatory_learning.ros.image_feed import ImageFeed
    from anticipatory_learning.ros.images import frame_of
    from anticipatory_learning.ros.readings import seconds

    client, heard, said = cleanup.enter_context(StackClient(namespace)), list[Any](), set[str]()
    feed = ImageFeed(client.node, heard.append)

    def grab() -> tuple[float, Picture] | None:
        feed.adapt()
        heard.clear()
        try:
            image = client.wait(lambda: heard, "the camera", 0.3)[-1]
            age = time.time() - seconds(image.header.stamp)
            return age if 0 < age < _OLDEST else 0.0, frame_of(image).bgr()
        except NoAnswer:
            return None
        except InputError as error:
            if str(error) not in said:
                said.add(str(error))
                print(error, file=sys.stderr)
            return None

    return grab
