from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    measured: str
    peer: str = ""
    target: str = ""
    met: bool | None = None
