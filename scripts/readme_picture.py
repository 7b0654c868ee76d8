"""Draws docs/eye_hand.jpg from a fresh simulated run: what the camera saw during a goal, and some of the rules."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from anticipatory_robot.msg import RuleGraph
from sensor_msgs.msg import Image

from anticipatory_learning.ros.images import frame_of
from anticipatory_learning.ros.node import NEWEST
from anticipatory_learning.ros.trial import trial

FRAMES, ACTIONS = 4, 200


def write(picture, text, x, y, scale=0.5):
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, (30, 30, 30), 1, cv2.LINE_AA)


with tempfile.TemporaryDirectory() as run_dir, trial(4, ACTIONS, {"run_dir": run_dir}) as run:
    run.learn()
    client, steps = run.client, []

    def camera():
        return client.latest(Image, "image_raw", NEWEST)

    client.wait(camera, "the camera")
    colour, cell = run.choose_goal()
    delivery = run.deliver(colour, cell, lambda feedback: steps.append((camera(), f"next: {feedback.remaining[0]}")))
    if not delivery.confirmed:
        raise SystemExit(delivery.result.message)
    captions = [caption for _, caption in steps]
    shown = [
        steps[0],
        steps[captions.index("next: grip") + 1],
        steps[captions.index("next: release")],
        (camera(), "done"),
    ]
    rules = client.wait(lambda: client.latest(RuleGraph, "rule_graph"), "the graph").rules

sheet = np.full((470, 320 * FRAMES, 3), 255, dtype=np.uint8)
write(sheet, f'"Bring the {colour} block to {cell}", after {ACTIONS} learning actions', 10, 26, 0.65)
for index, (image, caption) in enumerate(shown):
    sheet[40:280, 320 * index : 320 * index + 316] = frame_of(image).bgr()[:, :316]
    write(sheet, caption, 320 * index + 8, 270)
chosen = sorted((rule for rule in rules if rule.result and rule.action in (1, 4)), key=lambda rule: rule.action)[:7]
write(sheet, f"{len(chosen)} of its {len(rules)} rules (condition / action / result):", 10, 308, 0.6)
for index, rule in enumerate(chosen):
    write(sheet, rule.text, 30, 334 + 21 * index)
cv2.imwrite(str(Path(__file__).parents[1] / "docs/eye_hand.jpg"), sheet)
