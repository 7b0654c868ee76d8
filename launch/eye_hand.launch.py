"""A camera and an SO-101 learn eye-hand coordination. `--show-args` lists the arguments."""

from anticipatory_learning.ros.launch_description import describe


def generate_launch_description():
    return describe("eye_hand")
