"""Serial protocols and kinematics."""
