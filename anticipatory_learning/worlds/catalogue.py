"""Our worlds by name. Importing this also registers each with Gymnasium, as anticipatory/NAME-v0."""

import inspect
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.settings import typed
from anticipatory_learning.worlds.rig_settings import RigSettings

WORLDS = {
    "eye_hand": "eye_hand:EyeHand",
    "rig": "rig_world:RigWorld",
    "ecosystem": "ecosystem:Ecosystem",
    "barrel": "barrel:Barrel",
    "humanoid": "humanoid:Humanoid",
    "crates": "rooms:Crates",
    "key_door": "rooms:KeyDoor",
    "ice": "rooms:Ice",
    "patrol": "rooms:Patrol",
    "painter": "rooms:Painter",
    "safe": "puzzles:Safe",
    "hanoi": "puzzles:Hanoi",
}
for _name, _home in WORLDS.items():
    gymnasium.register(f"anticipatory/{_name}-v0", f"{__package__}.{_home}", disable_env_checker=True)


def is_a_body(name: str) -> bool:
    """Whether it is one of ours or of Gymnasium's MuJoCo bodies."""
    homes = [str(spec.entry_point) for spec in gymnasium.registry.values() if name in (spec.id, spec.name)]
    return name in ("barrel", "humanoid") or any(".mujoco." in home for home in homes)


def make_world(name: str, /, **options: Any) -> gymnasium.Env[Any, Any]:
    """One of ours, or any Gymnasium id."""
    if name in WORLDS and name != "ecosystem":  # which checks its own
        maker = RigSettings if name == "rig" else load_env_creator(f"{__package__}.{WORLDS[name]}")
        known = inspect.signature(maker).parameters
        for option in options.keys() - known.keys():
            raise unknown(f"{name} option", option, known) if known else InputError(f"{name} takes no options.")
        for option, value in options.items():
            if known[option].annotation in (bool, int, float):
                options[option] = typed(option, known[option].annotation, value)
    try:
        return gymnasium.make(f"anticipatory/{name}-v0" if name in WORLDS else name, **options)
    except InputError:
        raise
    except gymnasium.error.NameNotFound:
        raise unknown("world", name, [*WORLDS, "or a Gymnasium id"]) from None
    except (gymnasium.error.Error, ImportError, TypeError, ValueError, KeyError) as error:
        raise InputError(f"Cannot make the world {name}: {' '.join(str(error).split())}") from error
