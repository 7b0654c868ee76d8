"""Stimulus Response Learning: rules, their evolution, the graph and planning."""
