# One step of the robot's life. It is in the journal before it is published.
std_msgs/Header header    # stamp: when the step ended, in robot time
uint64 number             # its place in the run, from 1 (count)
Percept before            # the settled percept before the action
uint32 action             # the action really done (index into Situation.actions)
string action_name        # its name, such as "east"
bool completed            # false if it was cut short and the robot went back
Percept after             # the settled percept taken after the motion
float32 pain              # the worst pain during the step (0 none, 1 at a limit)
string pain_cause         # one of Pain's causes, or empty
