# What deliberation hands over to the executor. Latched.
std_msgs/Header header    # stamp: that of the latest sample
uint64 samples            # the number of the last sample learned from (count)
Behaviour[] behaviours    # one for each motivation
uint16[] things           # the beacons that are worth touching before a meal (infrared characters; 0 for any other)
float64[] due_after       # how long a touch of each is good for (s)
uint64 dockings           # how often the robot's own action has put it on the dock (count)
uint32[2] contexts        # the present context of the world model and of the internal model (numbers from 0)
float64[2] errors         # their recent errors on new samples (1 is no better than the mean)
string drive              # what random actions are chosen by: progress, least_error or most_error
float64[] region_ends     # curiosity's regions: every low end, then every high end, of the external senses and the action
float64[] region_worths   # how much the drive values each (no unit)
