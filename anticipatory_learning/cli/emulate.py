"""`anticipate emulate`: a robot on a pseudo-terminal, at real speed, for any driver to open."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.worlds.live import Live


def emulate(options: Namespace) -> int:
    link = user_path(options.port) if options.port else None
    live, harm = (_create if options.robot == "create2" else _arm)(options, link)
    with closing(live.terminal), suppress(KeyboardInterrupt):
        print(f"The {options.robot} answers on {link or live.terminal.device}", flush=True)
        told: set[str] = set()
        while True:
            live.step()
            if news := harm() - told:
                told |= news
                print(f"Damage: {', '.join(sorted(news))}", flush=True)
    return 0


def _create(options: Namespace, link: Path | None) -> tuple[Live, Callable[[], set[str]]]:
    from anticipatory_learning.worlds.create_body import CreateBody, Pack
    from anticipatory_learning.worlds.create_emulator import CreateEmulator
    from anticipatory_learning.worlds.floor import MIDDLE, Floor
    from anticipatory_learning.worlds.live import live_create

    if not 0 < options.charge <= 1:
        raise InputError(f"--charge is {options.charge}, but must be a share above 0 and up to 1.")
    body = CreateBody(Floor(), MIDDLE, Pack(share=options.charge))
    return live_create(CreateEmulator(body), link), lambda: set(body.harms)


def _arm(options: Namespace, link: Path | None) -> tuple[Live, Callable[[], set[str]]]:
    from anticipatory_learning.devices import so101
    from anticipatory_learning.devices.calibration import read_calibration
    from anticipatory_learning.devices.settings import CONTROL_PERIOD, MotionSettings
    from anticipatory_learning.storage.documents import write_atomically
    from anticipatory_learning.table import Table
    from anticipatory_learning.worlds.rig import Rig
    from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

    if options.calibration and not user_path(options.calibration).exists():
        write_atomically(user_path(options.calibration), SIMULATED_CALIBRATION.as_json().encode())
    calibration = read_calibration(options.calibration) if options.calibration else SIMULATED_CALIBRATION
    rig = Rig(RigSettings(), Table(), MotionSettings(), calibration)
    live = Live(rig.bus.answer, rig.advance, CONTROL_PERIOD, link)
    return live, lambda: {f"burnt {name}" for name, servo in zip(so101.NAMES, rig.bus.servos) if servo.burnt}
