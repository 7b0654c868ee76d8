"""An SO-101 or a Create 2 finds out what its body can do. `--show-args` lists the arguments."""

from anticipatory_learning.ros.launch_description import describe


def generate_launch_description():
    return describe("play")
