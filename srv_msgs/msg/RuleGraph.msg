# The learned world model. Latched, and built only while somebody subscribes.
std_msgs/Header header    # stamp: robot time of the latest experience
Rule[] rules              # the nodes
RuleEdge[] edges          # the directed edges
uint32[] standpoint       # the rules executed in the last step (Rule.id)
