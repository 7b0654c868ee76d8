"""`anticipate learn` for a body that plays."""

from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

import numpy as np

from anticipatory_learning.cli.model_file import carried_on
from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.play.player import Player
from anticipatory_learning.play.settings import PlaySettings
from anticipatory_learning.views.video import Video
from anticipatory_learning.worlds.catalogue import make_world
from anticipatory_learning.worlds.servoed import playable

_REPORTS = 10


def play(options: Namespace, given: dict[str, Any]) -> dict[str, float]:
    """Those of the given options that are play's settings go to the player, and the rest to the world."""
    settings = {field.name: given.pop(field.name) for field in fields(PlaySettings) if field.name in given}
    if not options.video_seconds > 0:
        raise InputError("--video-seconds must be above 0.")
    for name in given:
        if near := get_close_matches(name, [field.name for field in fields(PlaySettings)], cutoff=0.8):
            raise unknown("setting", name, near)
    with ExitStack() as cleanup:
        drawn = {"render_mode": "rgb_array"} if options.video else {}
        world = playable(cleanup.enter_context(closing(make_world(options.world, **given | drawn))))
        player = _player(world, options, settings)
        video = options.video and cleanup.enter_context(closing(Video(options.video, _frame_rate(world))))
        if options.model:
            cleanup.callback(player.save, options.model)
        with suppress(KeyboardInterrupt):
            return _live(world, player, options, video)
    return {}


def _frame_rate(world: Any) -> float:
    """A world that cannot be drawn should be found before the learning, not after."""
    try:
        world.reset()
        world.render()
        return float(world.metadata["render_fps"])
    except Exception as error:  # it is another project's code
        raise InputError(f"This world cannot be filmed ({' '.join(str(error).split())}).") from error


def _player(world: Any, options: Namespace, settings: dict[str, Any]) -> Player:
    new = Player(world.observation_space.shape[0], world.action_space.shape[0], options.seed, **settings)
    return carried_on(options.model, new, lambda one: (one.controller.sensors, one.controller.motors), settings)


def _live(world: Any, player: Player, options: Namespace, video: Any) -> dict[str, float]:
    (sensors, info), reward, total = world.reset(seed=options.seed), 0.0, options.steps + options.guided
    recent: list[tuple[Any, float]] = []
    figures = {}
    for step in range(1, total + 1):
        guided = step > options.steps
        commands = player.pursue(sensors, info.get("situation", sensors), reward) if guided else player.play(sensors)
        sensors, reward, terminated, truncated, info = world.step(commands)
        recent.append((commands, reward))
        if video and (total - step) / video.rate < options.video_seconds:
            video.add(world.render())
        if info.get("out"):
            print(f"{step} steps: out of the pit, and put back in.", flush=True)
        if terminated or truncated:
            sensors, info = world.reset()
            player.reset()
        if not step % max(total // _REPORTS, 1):
            sent, rewards = map(np.array, zip(*recent))
            doing = "guided" if guided else f"playing, model error {player.controller.error:.3f}"
            print(
                f"{step} steps: {doing}, commands spread {sent.std(axis=0).mean():.2f}, "
                f"mean reward {rewards.mean():.2f}, {len(player.memory)} behaviours",
                flush=True,
            )
            figures, recent = {"late spread of commands": sent.std(axis=0).mean(), "late reward": rewards.mean()}, []
    return figures | {"behaviours": len(player.memory)}
