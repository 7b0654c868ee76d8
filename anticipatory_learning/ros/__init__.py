"""Nodes, message conversion and the description of each stack."""
