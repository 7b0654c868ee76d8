"""`anticipate rules`: lists, explains and exports what a run has learned."""

from argparse import Namespace
from typing import Any

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.pursuit import NO_ROUTE, NoRoute
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.settings import user_path
from anticipatory_learning.views.exports import export
from anticipatory_learning.views.life import Life
from anticipatory_learning.views.words import grid_text

_EXAMPLES = 5


def rules(options: Namespace) -> int:
    is_model = user_path(options.run_dir).is_file()
    learner = RuleLearner.load(options.run_dir) if is_model else Life(options.run_dir).learner()
    if options.explain or options.plan:
        _explain(learner, _situation(Life(options.run_dir), options.at), options)
        return 0
    action, words = options.action and _action(learner, options.action), options.containing.lower().split()
    if not 0 <= options.reliability <= 1:
        raise InputError(f"--reliability is {options.reliability}, but must be from 0 to 1.")
    chosen = [
        rule
        for rule in sorted(learner.rules, key=lambda rule: (rule.action, -rule.executions))
        if action in ("", rule.action)
        and rule.reliability >= options.reliability
        and all(word in str(rule).lower() for word in words)
    ]
    if options.export:
        export(learner, chosen, user_path(options.export))
    else:
        print(*(f"{rule.successes:>6} of {rule.executions:<6} {rule}" for rule in chosen), sep="\n")
    print(f"{len(chosen)} of {learner.rule_count} rules" + f", written to {options.export}" * bool(options.export))
    return 0


def _action(learner: RuleLearner, name: str) -> int:
    if name not in learner.action_names:
        raise unknown("action", name, learner.action_names)
    return learner.action_names.index(name)


def _situation(life: Life, number: int | None) -> Percept:
    with life.journal() as journal:
        count = len(journal)
    number = count if number is None else number
    step = next(life.steps(number - 1)) if 0 < number <= count else None
    if step is None:
        raise InputError(f"There is no step {number}: the run has {count}, numbered from 1.")
    if not isinstance(step, Experience) or step.after.unformed:
        raise InputError("--explain and --plan need a step of an eye_hand run, in which vision had found its things.")
    return step.after


def _explain(learner: RuleLearner, percept: Percept, options: Namespace) -> None:
    now: Any = percepts.observation_of(percept)
    if options.plan:
        actions = learner.plan(now, percepts.written_goal(percept, options.plan))
        if actions is None:
            raise NoRoute(NO_ROUTE)
    else:
        actions = [_action(learner, options.explain)]
    print(f"From:\n{_picture(percept)}")
    for number, action in enumerate(actions, 1):
        print(f"\n{number}. {learner.action_names[action]}")
        print(
            *[_evidence(learner, rule) for rule in learner.explain(now, action)]
            or ["   No rule applies, so nothing changes."],
            sep="\n",
        )
        now = learner.predict(now, action)
    print(f"\nExpected:\n{_picture(percepts.percept_like(percept, now))}")


def _evidence(learner: RuleLearner, rule: Rule) -> str:
    steps = ", ".join(map(str, learner.witnesses(rule)[:_EXAMPLES]))
    return f"   {rule}\n      held {rule.successes} of {rule.executions} times" + f", as in steps {steps}" * bool(steps)


def _picture(percept: Percept) -> str:
    features = ", ".join(f"{feature.name} = {feature.value}" for feature in percept.features)
    return f"{grid_text(percept.cells, percept.columns, percept.colours)}\n{features}"
