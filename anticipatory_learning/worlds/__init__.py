"""Gymnasium environments, simulators and device emulators."""
