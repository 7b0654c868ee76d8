# An action-perception pair of a roaming robot, about three a second. It is in the journal before it is published.
std_msgs/Header header    # stamp: when it was published; frame_id: the odometry's
uint64 number             # its place in the run, from 1 (count)
float64[] before          # the senses before the action, in the order of docs/ecosystem.md (no unit)
float64[] action          # the mean speed (m/s) and turn (rad/s) asked for, and whether to be on the dock (0 or 1)
float64[] after           # the senses after it
float64 pain              # the worst pain that it brought (0 none, 1 at a limit)
bool own                  # false if a reflex or the user had the robot, or docking is under way: only the place counts
bool explored             # true if the action was random, and not the behaviour's
string motivation         # the one that ruled
float64 satisfaction      # what that motivation made of it, before pain is taken off (about 1 is good)
uint16 wanted             # what the map should lead to: a beacon's character, 256 for the dock, or 0 for fresh ground
bool hungry_on_dock       # true on the dock, with room in the battery
uint16[] things           # the characters of the beacons met so far
float64[] ages            # how long ago each was touched (s, at most 3600)
float64 x                 # by the odometry (m)
float64 y                 # m
float64 heading           # rad
float64[] contacts        # the bearings of whatever has been near or bumped since the last sample (rad, left positive)
uint16[] signs            # the beacons, or the dock's beams, that are heard here; numbered like wanted
bool docked               # true on the dock
bool continuous           # false if the odometry has restarted, or the robot was lifted, since the last sample
float64 charge            # the share of the battery that is left (0 to 1)
