"""GridVision on real photographs, and its speed beside the usual OpenCV recipe."""

import os
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from anticipatory_robot import msg
from sensor_msgs.msg import Image

from anticipatory_learning import GridVision
from anticipatory_learning.ros import images, messages
from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.table import Table
from anticipatory_learning.vision.eyes import Eyes
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.settings import VisionSettings
from benchmarks import photographs
from benchmarks.figure import Figure
from benchmarks.wired import Nodes

COLOURS = ("red", "orange", "yellow", "green", "turquoise", "blue", "purple", "pink")
# Gamma, saturation, the gains of blue, green and red, and noise.
CAMERAS = [
    (1.5, 1, (1, 1, 1), 0),
    (0.7, 0.7, (1, 1, 1), 0),
    (1, 1, (0.7, 1, 1.2), 0),
    (1, 1, (0.4,) * 3, 3),
    (1, 1.4, (1, 1, 1), 6),
]


def measure(options):
    cv2.setNumThreads(1)
    for part in (photograph_figures, speed_figures, ros_figures):
        if options.only in part.__name__:
            yield from part()


def photograph_figures():
    pictures = photographs.lighting()
    scores = [sum(right) for right in photographs.lighting_scores(pictures)]
    yield Figure("The 24 pictures, taught on each of 19 to 24", str(scores), target="23", met=min(scores) >= 23)
    altered = ([(_through(picture, *camera), things) for picture, things in pictures] for camera in CAMERAS)
    scores = [min(map(sum, photographs.lighting_scores(each))) for each in altered]
    yield Figure("The same through five altered cameras, the worst lesson of each", str(scores))
    for name, (grid, things) in photographs.OTHERS.items():
        picture, vision = cv2.imread(str(photographs.FOLDER / name)), GridVision(*grid)
        vision.teach(picture, {colour: points[:1] for colour, points in things.items()})
        right = photographs.right(vision, picture, things)
        yield Figure(name, "right" if right else "wrong", target="the blocks, and nothing else", met=right)


def _through(picture, gamma, saturation, gains, noise):
    light = (picture / 255) ** gamma
    grey = light.mean(axis=2, keepdims=True)
    noisy = 255 * (grey + (light - grey) * saturation) * gains + np.random.default_rng(0).normal(0, noise, light.shape)
    return noisy.clip(0, 255).astype(np.uint8)


def _clip(width, height):
    """Images of three blocks on a table, each with its own noise and light."""
    random, table = np.random.default_rng(0), np.full((height, width, 3), 190, dtype=np.uint8)
    for (x, y), colour in (((0.3, 0.3), (210, 30, 30)), ((0.7, 0.5), (30, 70, 200)), ((0.5, 0.9), (40, 170, 40))):
        cv2.circle(table, (int(x * width), int(y * height)), height // 20, colour, -1)
    lit = ((table * gain + random.normal(0, 4, table.shape)).clip(0, 255) for gain in np.linspace(0.9, 1.1, 10))
    return [images.image_message(Frame(picture.astype(np.uint8), "rgb8"), messages.header_at(1)) for picture in lit]


def _recipe(image, colours):
    hsv = cv2.cvtColor(np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3), cv2.COLOR_RGB2HSV)
    masks = (cv2.inRange(hsv, (22 * index, 100, 50), (22 * index + 21, 255, 255)) for index in range(colours))
    shares = np.array([cv2.resize(mask, (5, 5), interpolation=cv2.INTER_AREA) for mask in masks])
    return msg.Percept(cells=np.where(shares.max(axis=0) > 10, shares.argmax(axis=0) + 1, 0).ravel().tolist())


def speed_figures():
    settings = VisionSettings(colours=COLOURS, hues=(0, 27, 55, 125, 175, 222, 275, 325))
    for size in ((640, 480), (1920, 1080)):
        clip, eyes, ours, theirs = _clip(*size), Eyes(settings, Table()), [], []
        for number, image in enumerate(clip * 30):
            began = time.perf_counter()
            messages.percept_message(eyes.look(images.frame_of(image), number))
            middle = time.perf_counter()
            _recipe(image, len(COLOURS))
            ours.append(middle - began)
            theirs.append(time.perf_counter() - middle)
        ratio, work = median(theirs) / median(ours), f"Message to percept, {size[0]} x {size[1]}, eight colours"
        text, peer = (
            f"{1000 * median(ours):.2f} ms, {ratio:.1f} times faster",
            f"inRange: {1000 * median(theirs):.2f} ms",
        )
        yield Figure(work, text, peer, "5 times", ratio >= 5)


def ros_figures():
    namespace, clip, percepts = f"/benchmark_{os.getpid()}", _clip(640, 480), []
    with tempfile.TemporaryDirectory() as folder, StackClient(namespace) as client, closing(Nodes(folder)) as nodes:
        stat = Path(f"/proc/{nodes.start('grid_vision', namespace).pid}/stat")
        camera, sent = client.node.create_publisher(Image, "image_raw", 2), []

        def send():
            sent.append(image := clip[len(sent) % len(clip)])
            image.header = messages.header_at(time.time())
            camera.publish(image)

        def tally(seconds):
            until = time.monotonic() + seconds
            client.wait(lambda: time.monotonic() > until, "time", seconds + 1)
            ticks = sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13]))
            return np.array([len(sent), len(percepts), ticks / os.sysconf("SC_CLK_TCK")])

        client.node.create_timer(1 / 30, send)
        client.node.create_subscription(msg.Percept, "percept", percepts.append, 10)
        client.wait(lambda: percepts, "grid_vision")
        pictures, seen, core = (-tally(2) + tally(10)) / 10
    text = f"{seen:.1f} percepts from {pictures:.1f} images a second, {core:.0%} of a core"
    yield Figure("640 x 480 through ROS", text, target="30, under 25%", met=bool(seen >= 29.5 and core < 0.25))
