# The executor's invitation to choose the next action. Latched.
std_msgs/Header header    # stamp: robot time
uint64 turn               # identifies this invitation (no unit)
uint64 experiences        # experiences in the journal (count)
string waiting_for        # what keeps the executor from acting; empty when it is ready
Percept percept           # the settled percept; valid when it is ready
string[] actions          # the name of each action
