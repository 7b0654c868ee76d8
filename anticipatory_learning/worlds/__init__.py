"""Gymnasium environments, simulators and device emulators."""

import os

# MuJoCo chooses its OpenGL at import. This one needs no screen.
os.environ.setdefault("MUJOCO_GL", "osmesa")
