"""Writing values into a parameter file. This needs no ROS."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from anticipatory_learning.ros.parameters import EVERY_NODE, Parameters
from anticipatory_learning.storage.documents import write_atomically


def parameter_text(sections: Mapping[str, Mapping[str, Any]]) -> str:
    """ROS cannot tell an empty list's type, and an empty list is always the default, so those are left out."""
    plain = {
        node: {
            "ros__parameters": {
                n: list(v) if isinstance(v, tuple) else v for n, v in values.items() if v not in ((), [])
            }
        }
        for node, values in sections.items()
        if values
    }
    return yaml.safe_dump(plain, default_flow_style=None, allow_unicode=True, sort_keys=False, width=110)


def write_parameters(path: Path, given: Parameters, found: Mapping[str, Any], heading: str) -> Path | None:
    """What was found replaces what was given. Returns where an earlier file has been kept."""
    sections = {
        node: {name: value for name, value in values.items() if name not in found} for node, values in given.items()
    }
    sections[EVERY_NODE] = sections.get(EVERY_NODE, {}) | dict(found)
    names = (path.with_name(f"{path.name}.{number}.old") for number in range(1, 1_000_000))
    earlier = next(name for name in names if not name.exists()) if path.is_file() else None
    if earlier:
        write_atomically(earlier, path.read_bytes())
    write_atomically(path, f"# {heading}\n{parameter_text(sections)}".encode())
    return earlier
