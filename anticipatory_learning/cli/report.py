"""`anticipate report`."""

from argparse import Namespace

from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import write_atomically
from anticipatory_learning.views import report as page
from anticipatory_learning.views.life import Life


def report(options: Namespace) -> int:
    life = Life(options.run_dir)
    output = user_path(options.output or f"{life.run.path.resolve().name}.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--output is {output}, but must end in .html.")
    write_atomically(output, page.report(life).encode(errors="replace"))
    print(f"Wrote {output}")
    return 0
