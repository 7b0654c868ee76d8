"""What a small camera on a robot sees of the arena."""

import cmath
import math

import numpy as np

from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.create_body import CreateBody

_WIDTH, _HEIGHT, _FOCAL = 80, 60, 70.0  # pixels
_LENS, _TALL = 0.1, 0.3  # m above the floor
_BACKGROUND, _DARK, _LIT = 110, (60, 60, 60), (170, 245, 255)


def picture(arena: Arena, body: CreateBody) -> Frame:
    """Posts, lamps and other robots, far ones first. Walls have the floor's colour, but hide what is behind them."""
    pixels, pose = np.full((_HEIGHT, _WIDTH, 3), _BACKGROUND, np.uint8), body.pose
    seen = [
        (complex(post.x - pose.x, post.y - pose.y) * cmath.rect(1, -pose.heading), post)
        for post in body.floor.posts
        if body.floor.in_sight(pose, post.x, post.y)
    ]
    for place, post in sorted(seen, key=lambda one: -one[0].real):
        if place.real > post.radius:
            glow, scale = arena.brightness(arena.lamps.index(post)) if post.beacon else 0, _FOCAL / place.real
            left, right = (
                max(round(_WIDTH / 2 - (place.imag + side) * scale), 0) for side in (post.radius, -post.radius)
            )
            top, bottom = (max(math.floor(_HEIGHT / 2 + drop * scale), 0) for drop in (_LENS - _TALL, _LENS))
            pixels[top:bottom, left:right] = np.add(_DARK, glow * np.subtract(_LIT, _DARK))
    return Frame(pixels)
