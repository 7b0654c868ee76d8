"""The run directory: journal, models and versions."""
