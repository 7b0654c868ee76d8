"""Shows the model in a run directory, without a robot. `--show-args` lists the arguments."""

from anticipatory_learning.ros.launch_description import describe


def generate_launch_description():
    return describe("inspect")
