"""What several commands and views say alike."""

import math
from collections.abc import Sequence


def grid_text(cells: Sequence[int], columns: int, colours: Sequence[str]) -> str:
    width = max(len(colours[cell]) if cell else 1 for cell in cells)
    names = [f"{colours[cell] if cell else '.':<{width}}" for cell in cells]
    return "\n".join(" ".join(names[at : at + columns]).rstrip() for at in range(0, len(names), columns))


def rate_text(rate: float, separator: str = ", ") -> str:
    return "" if math.isnan(rate) else f"{separator}{rate:.0%} of recent predictions held"
