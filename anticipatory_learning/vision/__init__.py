"""Pictures to percepts."""
