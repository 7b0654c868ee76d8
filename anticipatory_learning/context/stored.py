"""What a saved network remembers of its manifold."""

from typing import Any

from anticipatory_learning.context.learned import LearnedManifold
from anticipatory_learning.context.manifold import Manifold
from anticipatory_learning.errors import StorageError


def manifold_state(manifold: Manifold) -> dict[str, Any]:
    learned = manifold.state() if isinstance(manifold, LearnedManifold) else None
    return {"learned": learned, "shape": _shape(manifold)}


def stored_manifold(state: dict[str, Any], given: Manifold | None, path: Any) -> Manifold:
    if state["learned"]:
        return LearnedManifold.restored(state["learned"])
    if given is None or _shape(given) != state["shape"]:
        raise StorageError(f"{path} was trained on equations: give that manifold again, with the same ranges.")
    return given


def _shape(manifold: Manifold) -> list[Any]:
    return [manifold.context.tolist(), manifold.probes.tolist(), manifold.outputs, manifold.dynamic]
