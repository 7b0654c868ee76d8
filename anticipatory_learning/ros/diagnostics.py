"""The watchdog's report on /diagnostics."""

import math

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.variables import Variable
from anticipatory_learning.safety.watchdog import Watchdog

_NOTABLE = 0.5


def statuses(watchdog: Watchdog, pain: Pain, node: str) -> list[DiagnosticStatus]:
    """The verdict, and then each motor's and the battery's variables."""
    grave = pain.latched or pain.reflex in (Reflex.HOLD, Reflex.RELAX, Reflex.LEAVE_CHARGER)
    values = {"pain": f"{pain.level:.2f}", "cause": pain.cause, "reflex": pain.reflex.name, "latched": pain.latched}
    values["missing protections"] = "; ".join(watchdog.missing)
    found = [_status(node, grave, bool(pain.explanation) or pain.level >= _NOTABLE, pain.explanation, values)]
    sources: dict[str, list[Variable]] = {}
    for variable in watchdog.variables:
        if not math.isnan(variable.value):
            sources.setdefault(variable.source, []).append(variable)
    for source, variables in sources.items():
        worst = max(variables, key=lambda variable: (variable.breached, variable.level))
        readings = {f"{variable.cause} ({variable.unit})": f"{variable.value:.3g}" for variable in variables}
        text = f"{worst.cause} {'past' if worst.breached else 'near'} its limit" * (worst.breached or worst.level > 0)
        found.append(_status(f"{node}: {source}", worst.breached, worst.level >= _NOTABLE, text, {**readings}))
    return found


def _status(name: str, grave: bool, notable: bool, text: str, values: dict[str, object]) -> DiagnosticStatus:
    return DiagnosticStatus(
        level=DiagnosticStatus.ERROR if grave else DiagnosticStatus.WARN if notable else DiagnosticStatus.OK,
        name=name,
        message=text or "OK",
        hardware_id=name.partition(":")[0],
        values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
    )
