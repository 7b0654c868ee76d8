"""A robot's board and a workstation, each in a network namespace that has no way out."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.hosts import Network, Unavailable, lone_host
from benchmarks.link import Side, outages, until


@pytest.fixture(autouse=True)
def namespaces():
    try:
        lone_host().close()
    except Unavailable as error:
        pytest.skip(str(error))


def test_a_minute_without_the_link_loses_nothing(tmp_path):
    arm, base = outages(tmp_path, ["eye_hand", "ecosystem"], 60)
    assert (arm.faults, base.faults) == ([], [])
    assert arm.steps_meanwhile <= 1
    assert base.steps_meanwhile > 100  # of 200; a robot that blocks on its radio manages about 6


def test_a_workstation_refuses_another_rig_and_another_life(tmp_path):
    Path("other.yaml").write_text("/**:\n  ros__parameters:\n    hungry_below: 0.4\n")
    with closing(Network()) as network:

        def workstation(*arguments):
            return closing(Side(network.workstation, tmp_path, "ecosystem", "workstation", *arguments))

        with closing(Side(network.robot, tmp_path, "ecosystem", "robot")) as robot:
            with workstation("params_file:=other.yaml") as mistaken:
                assert mistaken.process.wait(120) == 1
            assert "hungry_below is 0.4 here, but 0.55 on the robot" in mistaken.output
            assert mistaken.count == 0
            shutil.rmtree(mistaken.run.path)
            with workstation() as first:
                until(lambda: first.count > 3)
        shutil.rmtree(robot.run.path)
        kept = first.rows()
        with closing(Side(network.robot, tmp_path, "ecosystem", "robot")), workstation() as second:
            assert second.process.wait(120) == 1
        assert "another life than the robot's" in second.output
        assert second.rows() == kept
