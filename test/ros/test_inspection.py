"""The inspector in a real process, and bags of real messages."""

import signal
from pathlib import Path

import pytest
from geometry_msgs.msg import PointStamped
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.ros.messages import experience_message
from anticipatory_learning.ros.roaming_messages import sample_message
from anticipatory_learning.views.life import Life
from benchmarks.recorded import ecosystem_run, eye_hand_run


def test_the_inspector_shows_a_saved_model_and_its_growth(start, connect, as_documented):
    def text(layer):
        shown = client.latest(MarkerArray, "rule_markers")
        return "".join(marker.text for marker in shown.markers if marker.ns == layer) if shown else ""

    run = eye_hand_run("é: 1").path
    before = sorted(run.iterdir())
    stack, client = start(None, "inspect", run_dir=run), connect()
    as_documented(client, "inspect")
    client.wait(lambda: "step 150 of 150" in text("status"), "the model")
    assert client.call(Trigger, "inspector/forwards").message == "step 1 of 150"
    client.wait(lambda: "after 1 steps" in text("status"), "the first step")
    clicks = client.node.create_publisher(PointStamped, "clicked_point", 1)
    client.wait(clicks.get_subscription_count, "the inspector")
    clicks.publish(PointStamped())
    client.wait(lambda: text("clicked"), "the list")
    assert (stack.signal_all(signal.SIGINT), sorted(run.iterdir())) == (0, before)


def record(path, plugin, topic, kind, messages):
    store = get_typestore(Stores.ROS2_JAZZY)
    for name in ("Percept", "Experience", "Sample"):
        definition = (Path(__file__).parents[2] / f"srv_msgs/msg/{name}.msg").read_text()
        store.register(get_types_from_msg(definition, f"anticipatory_robot/msg/{name}"))
    with Writer(path, version=9, storage_plugin=plugin) as writer:
        connection = writer.add_connection(topic, kind, typestore=store)
        for time, message in enumerate(messages):
            writer.write(connection, time, serialize_message(message))


@pytest.mark.parametrize(
    ("make", "plugin"), [(eye_hand_run, StoragePlugin.MCAP), (ecosystem_run, StoragePlugin.SQLITE3)]
)
def test_a_bag_gives_the_same_rules_as_the_run(anticipate, make, plugin):
    steps = list(Life(make("run", 150).path).steps())
    if make is eye_hand_run:
        topic, messages = "experience", [experience_message(step, ACTIONS[step.action]) for step in steps]
    else:
        topic, messages = "sample", [sample_message(step, Header()) for step in steps]
    record("bag", plugin, f"/left/{topic}", f"anticipatory_robot/msg/{topic.title()}", messages)
    assert anticipate("replay", "bag", "--output", "again").stderr == ""
    assert anticipate("rules", "again").stdout == anticipate("rules", "run").stdout != ""
    assert "choose one of them" in anticipate("replay", "bag", "--namespace", "right").stderr


def test_a_bag_without_the_topics_or_cut_short_is_named(anticipate):
    record("bag", StoragePlugin.MCAP, "/other", "std_msgs/msg/Header", [Header()])
    assert "no message on experience or sample" in anticipate("replay", "bag").stderr
    file = next(Path("bag").glob("*.mcap"))
    file.write_bytes(file.read_bytes()[:200])
    assert anticipate("replay", file).stderr.startswith(f"Cannot read the bag {file}")
