"""Settings of the simulated ecosystem."""

from dataclasses import dataclass

from anticipatory_learning.settings import Settings, setting

FORAGING_TIME = 120.0
"""The watchdog's foraging_time in an ecosystem (s)."""


@dataclass(frozen=True)
class ArenaSettings(Settings):
    seed: int = setting(0, "Lays out the arena.", 0, 2**32)
    robots: int = setting(1, "How many robots share it.", 1, 6)
    competitors: int = setting(2, "How many lamp boxes there are.", 0, 4)
    supply: float = setting(2.6, "What the station and the lamps share (A). A robot takes up to 1.67.", 0, 100)
    lamp_current: float = setting(0.8, "What a lit lamp draws (A).", 0, 10)
    dim_time: float = setting(150.0, "How long a lamp stays dark when it is pushed (s).", 1, 10**6)
    capacity: float = setting(0.05, "Each battery (Ah). A real Create 2 has 2.7, which lasts for hours.", 0.01, 10)


def robot_names(count: int) -> list[str]:
    """Each is a namespace, and a folder in the run directory. A single robot needs neither."""
    return [f"robot{number + 1}" for number in range(count)] if count > 1 else [""]
