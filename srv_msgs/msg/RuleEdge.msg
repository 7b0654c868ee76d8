# The target rule has been executed directly after the source rule.
uint32 source             # Rule.id
uint32 target             # Rule.id
uint64 traversals         # count
float32 reliability       # the share of traversals in which the target's result held (0 to 1)
