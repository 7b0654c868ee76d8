# One condition / action / result rule.
uint32 id                 # stays the same for the rule's life (no unit)
string condition          # in words
uint32 action             # index into Situation.actions
string result             # in words
string text               # the whole rule in words
float32 reliability       # the share of executions in which the result held (0 to 1)
float32 applicability     # executions per step since its creation (0 to 1)
uint64 executions         # count
