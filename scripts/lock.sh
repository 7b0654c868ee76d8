#!/usr/bin/env bash
# Rewrites requirements/lock.txt. Run it with the oldest supported Python, 3.10, as python3.
set -euo pipefail
cd "$(dirname "$0")/../requirements"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch"
"$scratch/bin/pip" install -q -r common.in -r ros-wheels.in
# NumPy's version depends on Python's, so ros-wheels.in pins it.
# Names with an underscore are second records left by the ROS wheels, not packages of their own.
"$scratch/bin/pip" freeze --all |
  grep -vE '^(pip|numpy|rclpy|rcutils|(ament|rmw|rosidl)_\w+|\w+_(msgs|srvs|interfaces))==' >lock.txt
