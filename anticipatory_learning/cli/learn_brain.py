"""`anticipate learn` in worlds of continuous senses: the brain in one process, without ROS."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

import numpy as np

from anticipatory_learning.brain.brain import Brain
from anticipatory_learning.cli.model_file import carried_on
from anticipatory_learning.errors import InputError, unknown

_REPORTS, _LONGEST_STRETCH = 10, 3600.0  # s


def live_in_the_ecosystem(options: Namespace, given: dict[str, Any]) -> dict[str, float]:
    """With the map and the motivations too. A step is a sample."""
    from dataclasses import fields

    from anticipatory_learning.sample import PERIOD
    from anticipatory_learning.worlds.arena import Arena
    from anticipatory_learning.worlds.arena_settings import ArenaSettings
    from anticipatory_learning.worlds.learning_creature import SETTINGS, Learner

    known = [field.name for group in (ArenaSettings, *SETTINGS) for field in fields(group)]
    for name in given.keys() - known:
        raise unknown("ecosystem option", name, known)
    arena = Arena(ArenaSettings.pick({"seed": options.seed} | given))
    if options.model or arena.settings.robots > 1:
        raise InputError("To keep a life in the ecosystem, or to have several robots, use `anticipate run ecosystem`.")
    creature = Learner(arena, given)
    body, behaving = creature.robot.body, creature.behaving
    with suppress(KeyboardInterrupt):
        while arena.time < options.steps * PERIOD and not body.damage:
            motivation, began, steps = behaving.motivation, arena.time, list[Any]()
            creature.listener = steps.append
            until = min(options.steps * PERIOD, began + _LONGEST_STRETCH)
            while behaving.motivation is motivation and arena.time < until and not body.damage:
                creature.tick()
            felt = np.mean([step.satisfaction for step in steps if step.own] or [0])
            reflex = ", a reflex" * creature.deliberation.mind.habit(motivation.name).reflex
            hurts = sum(step.own and step.pain > 0 for step in steps)
            print(
                f"{began:5.0f} s  {motivation.name}{reflex}: satisfaction {felt:.2f}, {hurts} pains, "
                f"charge {min(body.pack.share, 1):.0%} after {arena.time - began:.0f} s",
                flush=True,
            )
    if harm := ", ".join(body.harms):
        print(f"The life has ended in damage: {harm}.")
    return {"seconds lived": arena.time, "damaged": bool(harm), "metres travelled": creature.body.senses.travelled}


def learn_rewards(world: Any, options: Namespace, settings: dict[str, Any]) -> dict[str, float]:
    """The world's reward is the satisfaction."""
    spaces = world.observation_space, world.action_space
    brain = carried_on(options.model, Brain(*spaces, options.seed, **settings), lambda one: one.suits(*spaces), {})
    observation, rewards = world.reset(seed=options.seed)[0], []
    figures = {}
    with suppress(KeyboardInterrupt):
        for step in range(1, options.steps + 1):
            after, reward, terminated, truncated, _ = world.step(action := brain.act(observation))
            brain.observe(observation, action, after, reward, pain=float(reward < options.pain_below))
            observation = world.reset()[0] if terminated or truncated else after
            rewards.append(reward)
            if step % max(options.steps // _REPORTS, 1) == 0:
                error = brain.mind.world.error
                print(f"{step} steps: mean reward {np.mean(rewards):.3f}, model error {error:.3f}", flush=True)
                figures, rewards = {"late reward": float(np.mean(rewards)), "model error": error}, []
    if options.model:
        brain.save(options.model)
    return figures
