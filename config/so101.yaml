# A rig described by hand, as docs/rig.md explains. `anticipate calibrate` finds all of this, and the colours too.
/**:
  ros__parameters:
    table_height: 0.0

arm_driver:
  ros__parameters:
    # calibration: ~/.cache/huggingface/lerobot/calibration/robots/so_follower/my_arm.json
    joint_directions: [1, 1, 1, 1, 1, 1]
    confirmed: false

grid_vision:
  ros__parameters:
    # The grid's top left, top right, bottom right and bottom left in the picture (pixels).
    corners: [[175, 124], [464, 124], [497, 384], [142, 384]]
    # The lens, from the arm's base: forwards, left and up (m).
    camera_position: [0.63, 0.0, 0.57]
