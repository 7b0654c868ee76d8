"""The camera and grid_vision nodes, `anticipate see`, and stacks on a calibrated rig and on raw pictures."""

import os
from array import array
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from anticipatory_robot import msg
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from anticipatory_learning.ros import images
from anticipatory_learning.ros.isolation import LAUNCHER_VARIABLE
from anticipatory_learning.ros.node import NEWEST
from anticipatory_learning.ros.parameters import read_parameter_file
from anticipatory_learning.vision.frames import Frame
from benchmarks.recorded import begun


def picture(x=1):
    image = np.full((300, 400, 3), (120, 160, 200), dtype=np.uint8)
    return cv2.circle(image, (80 * x + 40, 90), 14, (200, 70, 30), -1)


def blue_cell(client):
    percept = client.latest(msg.Percept, "percept", NEWEST)
    return percept and 3 in percept.cells and divmod(percept.cells.index(3), 5)[::-1]


@pytest.mark.parametrize("jpeg_quality", [0, 90])
def test_a_video_file_is_seen_drawn_and_missed_when_it_ends(nodes, connect, jpeg_quality):
    video = cv2.VideoWriter("clip.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (400, 300))
    for x in [1] * 10 + [3] * 20:
        video.write(picture(x))
    video.release()
    client = connect()
    nodes.start("grid_vision", camera_timeout=1.0)
    client.wait(
        lambda: (
            blue_cell(client) or client.latest(Image, "debug_image", 1) or "No images" in nodes.output("grid_vision")
        ),
        "vision",
    )
    nodes.start("camera", camera="clip.avi", jpeg_quality=jpeg_quality)
    client.wait(lambda: blue_cell(client) == (3, 1) and "has ended" in nodes.output("camera"), "the end")
    assert images.frame_of(client.wait(lambda: client.latest(Image, "debug_image"), "a drawing")).size == (800, 600)


def test_compressed_images_are_heard_and_bad_ones_are_named_and_dropped(nodes, connect):
    nodes.start("grid_vision")
    client, data = connect(), [b"junk"]
    camera = client.node.create_publisher(CompressedImage, "image_raw/compressed", NEWEST)
    client.node.create_timer(0.05, lambda: camera.publish(CompressedImage(format="jpeg", data=array("B", data[0]))))
    client.wait(lambda: "Image dropped" in nodes.output("grid_vision"), "the complaint")
    data[0] = cv2.imencode(".jpg", picture())[1].tobytes()
    client.wait(lambda: blue_cell(client) == (1, 1) and "may have frozen" in nodes.output("grid_vision"), "a percept")


def test_launched_vision_ends_to_be_started_again_when_a_camera_is_there_but_no_longer_heard(
    nodes, connect, monkeypatch
):
    monkeypatch.setenv(LAUNCHER_VARIABLE, str(os.getpid()))
    vision, client = nodes.start("grid_vision", camera_timeout=0.3), connect()
    camera, image = (
        client.node.create_publisher(Image, "image_raw", 2),
        images.image_message(Frame(picture()), Header()),
    )
    timer = client.node.create_timer(0.05, lambda: camera.publish(image))
    client.wait(lambda: blue_cell(client), "a percept")
    timer.cancel()
    assert vision.wait(120) == 0


@pytest.mark.parametrize(("camera", "advice"), [("77", "/dev/video77 does not exist"), (__file__, "is no video")])
def test_a_camera_that_cannot_be_opened_is_named(nodes, camera, advice):
    assert nodes.start("camera", camera=camera).wait(60) == 1
    assert advice in nodes.output("camera")


def test_see_teaches_saves_and_keeps_an_earlier_file(anticipate):
    cv2.imwrite("first.png", picture())
    cv2.imwrite("second.jpg", picture(4) // 2)
    Path("rig.yaml").write_text("/**:\n  ros__parameters:\n    cell_size: 0.04  # mine\n")
    taught = anticipate("see", "first.png", "--teach", "cube=120,90", "--params-file", "rig.yaml", "--save", "rig.yaml")
    assert taught.stdout.splitlines()[1].split() == [".", "cube", ".", ".", "."]
    assert read_parameter_file("rig.yaml")["/**"]["cell_size"] == 0.04 and "mine" in Path("rig.yaml.1.old").read_text()
    assert anticipate("see", "second.jpg", "--params-file", "rig.yaml").stdout.splitlines()[1].split()[4] == "cube"
    assert cv2.imread("second.seen.png").shape == (600, 800, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["see", "none.png"], "Cannot read"),
        (["see", __file__], "is no picture"),
        (["see", "a.png", "--teach", "blue=900,5"], "inside the 400 x 300"),
        (["see", "a.png", "--teach", "blue=300,250"], "looks like the table"),
        (["see", "a.png", "--teach", "blue"], "blue=120,80"),
        (["see", "a.png", "--corners", "1,2,3"], "needs 8"),
        (["see", "a.png", "--output", "a.png"], "a new .png"),
        (["see", "a.png", "--save", "a.png"], "would be overwritten"),
        (["calibrate", "--camera", "77"], "does not exist"),
        (["calibrate", "--sim", "--output", "no/where.yaml"], "Cannot write"),
    ],
)
def test_bad_input_gets_one_line(anticipate, arguments, message):
    cv2.imwrite("a.png", picture())
    refused = anticipate(*arguments)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1) and message in refused.stderr


def test_a_stack_runs_on_the_file_that_calibration_writes_and_sees_a_block_that_is_moved(anticipate, start, connect):
    assert (
        "Wrote simulated-rig.yaml" in anticipate("calibrate", "--sim", "--hard", "--seed", "110", "--no-screen").stdout
    )
    found = yaml.safe_load(Path("simulated-rig.yaml").read_text())["/**"]["ros__parameters"]
    assert found["confirmed"] is False
    start(found | {"learning_actions": 3})
    client = connect()
    client.wait(lambda: client.status and client.status.activity == "idle", "learning")
    assert client.call(Trigger, "arm_simulator/meddle").success
    truth = client.blocks()

    def seen():
        percept = client.latest(msg.Percept, "percept", NEWEST)
        return percept and percept.colours[percept.cells[5 * truth.y[0] + truth.x[0]]] == truth.colours[0]

    client.wait(seen, "the block")


def test_on_raw_pictures_the_arm_babbles_until_things_are_found_and_they_are_kept(start, connect):
    rig = {"tape_colour": "blue", "seed": 101, "rows": 3, "columns": 3, "frame_rate": 5.0, "settled_pictures": 1}
    stack, client = start(rig, perception="shapes"), connect()
    client.wait(lambda: client.status and client.status.learning_actions > 5, "learning", 400)
    stack.close()
    again = start(rig, perception="shapes")
    client = connect()
    assert client.wait(lambda: client.latest(msg.Percept, "percept", NEWEST), "vision").colours[1] == "hand"
    again.close()


def test_the_nodes_of_other_machines_are_as_documented(nodes, connect, as_documented):
    cv2.imwrite("still.png", picture())
    nodes.start("camera", camera="still.png")
    for node in ("journal_server", "journal_mirror"):
        nodes.start(node, run_dir=str(begun(node, "eye_hand").path))
    as_documented(connect(), "Where they are needed")
