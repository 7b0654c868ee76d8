import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from anticipatory_learning import RuleLearner
from anticipatory_learning.cli.main import main
from anticipatory_learning.worlds.catalogue import WORLDS, make_world
from benchmarks.tasks import own_task, same

EVERYTHING = {
    "size": 7,
    "blocks": 3,
    "glints": 0.2,
    "shadows": 0.2,
    "distractors": 2,
    "magic_lamp": True,
    "twisted": 0.2,
}


@pytest.mark.parametrize(("name", "options"), [*((name, {}) for name in WORLDS), ("eye_hand", EVERYTHING)])
def test_gymnasiums_checker_accepts_the_world(name, options):
    world = make_world(name, **options)
    check_env(world.unwrapped, skip_render_check=True)
    world.close()


def test_the_worlds_are_registered():
    assert gymnasium.make("anticipatory/eye_hand-v0", size=3).observation_space["grid"].shape == (3, 3)


def test_eye_hand_is_the_task_of_the_literature():
    truth = own_task("eye_hand", 0).truth
    assert len(truth) == 3900
    assert sum(same(before, after) for before, _, after in truth) / 3900 == pytest.approx(0.45, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["eye_hand", "size=3"], "Nothing reachable is left to try"),
        (["eye_hand", "glints=5e-2", "magic_lamp=true", "--steps", "50"], "50 steps"),
        (["rig", "--steps", "25"], "red at (x+1,y)"),
        (["CliffWalking-v1", "--pain-below", "-50"], "/ pain"),
    ],
)
def test_learn_runs_our_worlds_the_rig_and_gymnasium_ids(capsys, arguments, expected):
    assert main(["learn", *arguments]) == 0
    assert expected in capsys.readouterr().out


def test_learn_carries_on_from_its_model_but_not_from_another_worlds(tmp_path, capsys):
    model = str(tmp_path / "model")
    for _ in range(2):
        assert main(["learn", "safe", "--steps", "30", "--model", model]) == 0
    assert main(["learn", "hanoi", "--model", model]) == 1
    assert "other spaces" in capsys.readouterr().err
    assert RuleLearner.load(model).steps == 60


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Blackjack-v1"], "cannot use Tuple observations"),
        (["eye-hand"], "did you mean 'eye_hand'"),
        (["Taxi-v99"], "Cannot make the world"),
        (["eye_hand", "sise=3"], "did you mean 'size'"),
        (["eye_hand", "size=1000"], "from 2 to 100"),
        (["eye_hand", "size=big"], "size"),
        (["eye_hand", "size=2.5"], "size"),
        (["eye_hand", "size"], "name=value"),
        (["rig", "sensor_nose=3"], "did you mean 'sensor_noise'"),
        (["safe", "--model", "/no/such/folder/model"], "Cannot write"),
    ],
)
def test_learn_refuses_in_one_line(capsys, arguments, message):
    assert main(["learn", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
