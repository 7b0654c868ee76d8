"""Bringing up a rig: joint directions, the table's height, the camera, and how things look."""
