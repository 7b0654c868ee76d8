"""`anticipate demo`, which `make demo` runs."""

from argparse import Namespace
from typing import Any

from rich.console import Console

from anticipatory_learning.cli.remote import describe_feedback
from anticipatory_learning.cli.status import describe_status
from anticipatory_learning.ros.trial import trial

_LINE_EVERY = 20  # actions, where the output is no terminal


def demo(options: Namespace) -> int:
    console = Console(markup=False, highlight=False, soft_wrap=True)
    with trial(options.seed, options.actions, {}) as run:
        console.print(f"Started {', '.join(program.executable for program in run.running.stack.programs)}.")
        console.print(f"Run directory: {run.running.stack.run.path}")
        with console.status("Waking up") as live:
            printed = -_LINE_EVERY

            def progress(status: Any) -> None:
                nonlocal printed
                live.update(describe_status(status))
                if not console.is_terminal and status.learning_actions >= printed + _LINE_EVERY:
                    printed = status.learning_actions
                    console.print(describe_status(status))

            learned = run.learn(progress)
        console.print(f"Learned: {describe_status(learned)}")
        colour, cell = run.choose_goal()
        console.print(f"Goal: bring the {colour} block to {cell}.")
        delivery = run.deliver(colour, cell, lambda feedback: console.print(f"  {describe_feedback(feedback)}"))
        console.print(delivery.result.message)
    verdict = "has" if delivery.confirmed else "does NOT have"
    console.print(f"The simulator {verdict} the block released and resting at {cell}.")
    return int(not delivery.confirmed)
