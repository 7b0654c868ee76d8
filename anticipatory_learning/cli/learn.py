"""`anticipate learn`: the rule learner in one process, without ROS."""

import ast
from argparse import Namespace
from contextlib import closing, suppress
from importlib import import_module
from typing import Any

import gymnasium
from gymnasium import spaces
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from anticipatory_learning.cli.model_file import carried_on
from anticipatory_learning.errors import InputError
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.living import live
from anticipatory_learning.rules.pursuit import Pursuit
from anticipatory_learning.views.words import rate_text
from anticipatory_learning.worlds.catalogue import is_a_body, make_world

_RULES_SHOWN, _MOST_STEPS = 40, 10_000_000


def learn(options: Namespace) -> int:
    if not all(0 <= count <= _MOST_STEPS for count in (options.steps, options.guided)) or options.seed < 0:
        raise InputError(f"--steps and --guided must be from 0 to {_MOST_STEPS}, and --seed must not be negative.")
    if options.world == "ecosystem" and (options.play or options.video or options.guided):
        raise InputError("--play, --guided and --video are for bodies: try `anticipate run play body:=create2`.")
    if options.goal and options.world != "rig":
        raise InputError("--goal belongs to the world rig.")
    try:
        if options.seeds == 1:
            _live(options)
        else:
            import_module("anticipatory_learning.cli.experiments").compare(_live, options)
    except gymnasium.error.Error as error:
        raise InputError(f"The world {options.world} has failed: {' '.join(str(error).split())}") from error
    return 0


def _live(options: Namespace) -> dict[str, float]:
    """Returns the figures by which lives are compared."""
    console = Console(markup=False, highlight=False, soft_wrap=True)
    given = dict(map(_option, options.options))
    if "seed" in given:
        raise InputError(f"Give the seed as --seed {given['seed']}.")
    if options.world == "ecosystem":
        return dict(_brain().live_in_the_ecosystem(options, given))
    if options.play or options.video or options.guided or is_a_body(options.world):
        return dict(import_module("anticipatory_learning.cli.learn_play").play(options, given))
    drive = {"drive": given.pop("drive")} if "drive" in given else {}
    with closing(make_world(options.world, **given)) as world:
        if isinstance(world.observation_space, spaces.Box):
            return dict(_brain().learn_rewards(world, options, drive))
        if options.goal:
            _goal(world, options.goal)  # a bad one should be found before the learning, not after
        learner = _learner(world, options, drive)
        steps = live(learner, world, world.reset(seed=options.seed)[0], options.pain_below)
        columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}")
        try:
            with Progress(*columns, console=console, transient=True) as progress, suppress(KeyboardInterrupt):
                task = progress.add_task("", total=options.steps)
                for step in range(1, options.steps + 1):
                    next(steps)
                    if step % 10 == 0:
                        progress.update(task, completed=step, description=_summary(learner))
                    if not options.keep_going and learner.finished:
                        break
        finally:
            if options.model:
                learner.save(options.model)
        _show_rules(console, learner, options.all_rules)
        ending = "Nothing reachable is left to try." if learner.finished else "There is more to try: raise --steps."
        console.print(f"{learner.steps} steps, {_summary(learner)}. {ending}")
        figures = {"steps": learner.steps, "rules": learner.rule_count, "predictions held": learner.prediction_rate}
        return figures | ({"steps to the goal": _deliver(world, learner, options.goal)} if options.goal else {})


def _goal(world: Any, words: list[str]) -> Any:
    return percepts.written_goal(world.unwrapped.robot.percept(), words)


def _deliver(world: Any, learner: RuleLearner, words: list[str]) -> int:
    pursuit, now = Pursuit(learner, _goal(world, words)), percepts.observation_of(world.unwrapped.robot.percept())
    while (action := pursuit.next_action(now)) is not None:
        before, (now, *_, info) = now, world.step(action)
        learner.observe(before, action, now, pain=info["pain"])
        pursuit.taken()
    print("The {} thing is at ({}, {})".format(*words), f"after {pursuit.steps} steps.")
    return pursuit.steps


def _brain() -> Any:
    """Imported only now, since it takes a second."""
    return import_module("anticipatory_learning.cli.learn_brain")


def _option(written: str) -> tuple[str, Any]:
    name, separator, value = written.replace(":=", "=").partition("=")
    if not separator:
        raise InputError(f"{written!r} is not an option of the world: write name=value.")
    if "," in value and not value.startswith(("[", "(", "{")):  # 0,5 is a number
        return name, value
    try:
        return name, ast.literal_eval({"true": "True", "false": "False"}.get(value.lower(), value))
    except (ValueError, SyntaxError):
        return name, value


def _learner(world: Any, options: Namespace, settings: dict[str, Any]) -> RuleLearner:
    names = getattr(world.unwrapped, "names", None)
    new = RuleLearner(world.observation_space, world.action_space, options.seed, names=names, **settings)
    return carried_on(options.model, new, lambda learner: (learner.layout.description, len(learner.actions)), settings)


def _summary(learner: RuleLearner) -> str:
    return f"{learner.rule_count} rules{rate_text(learner.prediction_rate)}"


def _show_rules(console: Console, learner: RuleLearner, everything: bool) -> None:
    rules = sorted((rule for rule in learner.rules if rule.genes), key=lambda rule: -rule.executions)
    shown = rules if everything else rules[:_RULES_SHOWN]
    for rule in sorted(shown, key=lambda rule: rule.action):
        console.print(f"{rule.successes:>5} of {rule.executions:<5} {rule}")
    if len(shown) < len(rules):
        console.print(f"... and {len(rules) - len(shown)} less used; --all-rules lists them.")
