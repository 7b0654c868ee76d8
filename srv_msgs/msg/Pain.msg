# The watchdog's verdict, and its heartbeat: a driver stops when these cease. Latched.
uint8 REFLEX_NONE=0       # commands pass
uint8 REFLEX_HOLD=1       # stay here; an arm at reduced output
uint8 REFLEX_REST=2       # an arm parks and turns its torque off; a base stands
uint8 REFLEX_RELAX=3      # an arm turns its torque off at once; a base stands, and may sleep
uint8 REFLEX_BACK_OFF=4   # the watchdog reverses a base a little
uint8 REFLEX_GO_CHARGE=5  # a base seeks its dock, and charges
uint8 REFLEX_LEAVE_CHARGER=6  # a base stops charging, and the watchdog reverses it off the dock

std_msgs/Header header    # stamp: the latest telemetry that was judged, in robot time
float32 level             # 0 none, rising to 1 at a limit (no unit)
string cause              # one of those in docs/safety.md, such as "stall" or "heat", or empty
string source             # the joint, wheel or sensor, "battery", or empty
string explanation        # one line for people: what happened, and what to do; empty for a mere ache
uint8 reflex              # what the driver must do (a REFLEX constant)
bool latched              # true if only `anticipate resume` ends the reflex
string[] variables        # the essential variables that ache now, such as "left wheel heat"
float32[] levels          # the level of each
