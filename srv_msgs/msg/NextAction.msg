# A learner's answer to a Situation. An answer to an earlier turn is ignored.
uint64 turn               # Situation.turn (no unit)
uint32 action             # index into Situation.actions
