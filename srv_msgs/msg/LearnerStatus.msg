# How learning is going. Latched.
std_msgs/Header header    # stamp: robot time of the latest experience
string activity           # "creation", "training", "goal" or "idle"
uint64 experiences        # experiences learned from, goals included (count)
uint64 learning_actions   # those that the learner chose for itself (count)
uint32 rules              # count
uint32 edges              # count
float32 prediction_rate   # the share of the last 50 predictions that held (0 to 1; NaN before the first)
bool finished             # true if nothing reachable is left to try
