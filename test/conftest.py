import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the folder of real calibration files and photographs is not beside the checkout")
    return folder


@pytest.fixture
def example(tmp_path):
    """Saves the example of this name from docs/extending.md."""

    def save(name):
        manual = (Path(__file__).parents[1] / "docs/extending.md").read_text()
        (tmp_path / name).write_text(re.search(rf"`{name}`.*?```python\n(.*?)```", manual, re.S)[1])
        return tmp_path / name

    return save


@pytest.fixture
def robot():
    """The whole simulated robot in this process, awake and above cell (0, 0). The block is at (1, 4)."""
    from anticipatory_learning.worlds.rig_robot import RigRobot
    from anticipatory_learning.worlds.rig_settings import RigSettings

    robot = RigRobot(RigSettings(seed=0))
    robot.percept()
    yield robot
    robot.rig.close()
