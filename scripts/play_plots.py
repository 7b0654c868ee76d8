"""Draws the plots of docs/play.md from real runs."""

import matplotlib.pyplot as plt
import numpy as np

from anticipatory_learning.play.drives import DRIVES
from benchmarks import curiosity_world, play_bodies
from benchmarks.play import CONTROLLERS

names = ["time_loop", "predictive_information", "plasticity", "least_error", "noise"]
figure, axes = plt.subplots(2, len(names), figsize=(14, 4.5), sharey="row", layout="constrained")
for name, (top, bottom) in zip(names, axes.T):
    settings = CONTROLLERS[name] if name == "noise" else play_bodies.FROM_REST | {"rule": name}
    infos = play_bodies.run("barrel", settings, 0, 20_000)[2]
    top.plot(np.arange(len(infos)) / 1500, [info["speed"] for info in infos], linewidth=0.4)
    top.set(title=name, xlabel="minutes")
    joints = play_bodies.run("humanoid", CONTROLLERS[name], 0, 3000, depth=0)[0][-500:, [2, 4, 6, 9]]
    bottom.plot(np.arange(len(joints)) / 25, joints, linewidth=0.8)
    bottom.set(xlabel="seconds")
axes[0, 0].set(ylabel="barrel's speed (m/s)")
axes[1, 0].set(ylabel="humanoid's joints")
figure.savefig("docs/play_rules.png", dpi=80)

figure, axes = plt.subplots(1, len(DRIVES), figsize=(11, 2.8), sharey=True, layout="constrained")
for drive, panel in zip(DRIVES, axes):
    world = curiosity_world.CuriosityWorld(0)
    for _ in zip(range(3000), curiosity_world.without_regions(world, drive, np.random.default_rng(0))):
        pass
    kinds = np.sign(world.visited).reshape(-1, 100)
    shares = [(kinds == kind).mean(axis=1) for kind in (1, 0, -1)]
    panel.stackplot(100 * np.arange(len(kinds)), shares, labels=["learnable", "still", "noise"])
    panel.set(title=drive, xlabel="steps")
axes[0].set(ylabel="share of visits")
axes[-1].legend(loc="center right")
figure.savefig("docs/play_drives.png", dpi=80)
