"""`anticipate see`: what vision makes of a picture, and teaching it by pointing."""

from argparse import Namespace
from contextlib import closing
from typing import Any

import cv2

from anticipatory_learning.cli.arguments import numbers, points_of, save_parameters
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.parameters import for_node, read_parameter_file
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import write_atomically
from anticipatory_learning.table import Table
from anticipatory_learning.views.window import Window
from anticipatory_learning.views.words import grid_text
from anticipatory_learning.vision.frames import Frame, read_picture
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.overlay import drawn
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.vision.stored_looks import looks_of, parameters_of, with_known

_CORNERS = ("top left", "top right", "bottom right", "bottom left")


def see(options: Namespace) -> int:
    source = user_path(options.picture)
    picture, output = read_picture(source), user_path(options.output or f"{source.stem}.seen.png")
    if output.suffix.lower() not in (".png", ".jpg", ".jpeg") or (output.exists() and ".seen" not in output.suffixes):
        raise InputError(f"--output is {output}, but must be a new .png or .jpg file, or one named NAME.seen.png.")
    if source.resolve() in (output.resolve(), user_path(options.save).resolve()):
        raise InputError(f"{source} would be overwritten: give --output or --save another name.")
    given = read_parameter_file(options.params_file) if options.params_file else {}
    found: dict[str, Any] = {
        name: value for name in ("rows", "columns") if (value := getattr(options, name)) is not None
    }
    corners, points = numbers("--corners", options.corners), points_of(options.teach)
    if options.click:
        with closing(Window()) as window:
            for name in options.click:
                if name == "corners":
                    corners = [along for corner in _CORNERS for along in window.ask(picture, f"the grid's {corner}")]
                else:
                    points.setdefault(name, []).append(window.ask(picture, f"the {name} thing"))
    if corners:
        found |= {"corners": corners, "picture_size": list(picture.shape[1::-1])}
    values = for_node("grid_vision", given, {"grid_vision": found})
    settings, table = VisionSettings.pick(values), Table.pick(values)
    if points:
        looks = GridVision.of_rig(VisionSettings.pick(values | {"marker_colour": ""}), table).teach(picture, points)
        found |= parameters_of(with_known(looks, looks_of(settings)))
        found["marker_colour"] = settings.marker_colour * (settings.marker_colour in found["colours"])
    values = for_node("grid_vision", given, {"grid_vision": found})
    values["marker_colour"] *= bool(values["camera_position"])  # with no rig described, red is a colour like any other
    vision = GridVision.of_rig(VisionSettings.pick(values), table)
    percept = vision.perceive(picture)
    print(grid_text(percept.cells, percept.columns, percept.colours))
    write_atomically(output, cv2.imencode(output.suffix, drawn(Frame(picture), vision, percept))[1].tobytes())
    print(f"Drawn in {output}")
    if options.save:
        save_parameters(options.save, given, found, "see")
    return 0
