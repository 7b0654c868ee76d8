"""`anticipate run`."""

import time
from argparse import Namespace

from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.stacks import prepare


def run(options: Namespace) -> int:
    given = {}
    for argument in options.arguments:
        name, separator, given[name] = argument.partition(":=")
        if not separator:
            raise InputError(f"{argument!r} is not a launch argument: write name:=value.")
    stack = prepare(options.stack, given)
    print(f"Run directory: {stack.run.path}", flush=True)
    with RunningStack(stack) as running:
        try:
            while True:
                running.check()
                time.sleep(0.1)
        except KeyboardInterrupt:
            return 0
