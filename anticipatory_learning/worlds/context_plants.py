"""The two plants of Lendaris's slides, as equations on rows of tensors."""

import math

import torch
from torch import Tensor

SINE_CONTEXT = ((0.5, 1.0), (0.5, 1.0), (-0.5, 0.5))
"""Amplitude, frequency and offset."""
SINE_PROBES = ((-5.0, 5.0),)
POLE_CART_CONTEXT = ((1 / 5, 1 / 3), (1 / 3, 1 / 0.5))
"""One over the cart's mass (kg) and over the pole's length (m), in which the motion is nearly linear."""
POLE_CART_PROBES = ((-2.0, 2.0), (-2.0, 2.0), (-math.pi / 2, math.pi / 2), (-2.0, 2.0), (-5.0, 5.0))
"""The cart's place and speed, the pole's angle from upright and its rate, and the force (N)."""
POLE_CART_STEP, _POLE_MASS, _GRAVITY = 0.02, 0.1, 9.81


def sine(context: Tensor, x: Tensor) -> Tensor:
    return context[:, :1] * torch.sin(context[:, 1:2] * x) + context[:, 2:]


def pole_cart(context: Tensor, x: Tensor) -> Tensor:
    """The next state, by semi-implicit Euler."""
    (lightness, shortness), (place, speed, angle, rate, force) = context.unbind(1), x.unbind(1)
    sin, cos, per_mass = angle.sin(), angle.cos(), lightness / (1 + _POLE_MASS * lightness)
    push = (force + _POLE_MASS / 2 * rate * rate * sin / shortness) * per_mass
    tipping = (_GRAVITY * sin - push * cos) / (4 / 3 - _POLE_MASS * cos * cos * per_mass)  # of the pole's middle
    speed = speed + POLE_CART_STEP * (push - _POLE_MASS * tipping * cos * per_mass)
    rate = rate + 2 * POLE_CART_STEP * tipping * shortness
    return torch.stack([place + POLE_CART_STEP * speed, speed, angle + POLE_CART_STEP * rate, rate], dim=1)
