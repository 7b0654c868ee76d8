"""Curiosity and self-organised control."""
