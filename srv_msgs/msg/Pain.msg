# The watchdog's verdict, and its heartbeat: a driver stops when these cease. Latched.
uint8 REFLEX_NONE=0       # commands pass
uint8 REFLEX_HOLD=1       # stay here at reduced output
uint8 REFLEX_REST=2       # park, then turn the torque off
uint8 REFLEX_RELAX=3      # turn the torque off at once

std_msgs/Header header    # stamp: the latest telemetry that was judged, in robot time
float32 level             # 0 none, 1 at a limit (no unit)
string cause              # "stall", "heat", "fault", "stale", "stop", "unconfirmed", or empty
string source             # the joint, or empty
string explanation        # one line for people: what happened, and what to do
uint8 reflex              # what the driver must do (a REFLEX constant)
bool latched              # true if only `anticipate resume` ends the reflex
