"""`anticipate run`."""

import time
from argparse import Namespace

from anticipatory_learning.cli.arguments import launch_arguments
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.stacks import prepare


def run(options: Namespace) -> int:
    stack = prepare(options.stack, launch_arguments(options.arguments))
    print(f"Run directory: {stack.run.path}", flush=True)
    with RunningStack(stack) as running:
        try:
            while True:
                running.check()
                time.sleep(0.1)
        except KeyboardInterrupt:
            return 0
