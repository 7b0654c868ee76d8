"""Mobile robots learn to keep themselves charged. `--show-args` lists the arguments."""

from anticipatory_learning.ros.launch_description import describe


def generate_launch_description():
    return describe("ecosystem")
