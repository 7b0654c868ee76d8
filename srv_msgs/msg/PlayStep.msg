# One step of a robot at play, ten a second. It is in the journal before it is published.
std_msgs/Header header    # stamp: the robot's time
uint64 number             # its place in the run, from 1 (count)
float64[] sensors         # each joint's place within play_limits, or each wheel's speed (about -1 to 1)
float64[] commands        # the controller's answer (-1 to 1)
float64 error             # the self-model's last (root mean square, in the sensors' unit)
float64 pain              # the worst bump, cliff or stall since the last step (0 none, 1 at a limit)
uint16 behaviours         # how many the long-term memory holds (count)
int16 recalled            # the one that is being replayed, or -1 in free play
