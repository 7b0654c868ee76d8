# For the watchdog and the executor in front of any arm that takes JointTrajectory: see docs/robots.md.
/**:
  ros__parameters:
    joint_names: [shoulder, elbow, finger]
    # The lowest and the highest position of each, in turn (rad). Every pose within these must be safe.
    joint_limits: [-0.5, 0.5, 0.2, 1.2, 0.0, 0.8]
    gripper_joints: [finger]
    joint_speed: 0.5
