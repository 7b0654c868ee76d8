#!/usr/bin/env bash
# Rewrites requirements/lock.txt.
set -euo pipefail
cd "$(dirname "$0")/../requirements"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"python$(<../.python-version)" -m venv "$scratch"
"$scratch/bin/pip" install -q -r common.in -r ros-wheels.in
# Names with an underscore are second records left by the ROS wheels, not packages of their own.
"$scratch/bin/pip" freeze --all |
  grep -vE '^(pip|rclpy|rcutils|(ament|rmw|rosidl)_\w+|\w+_(msgs|srvs|interfaces))==' >lock.txt
