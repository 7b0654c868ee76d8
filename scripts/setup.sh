#!/usr/bin/env bash
# System packages, the virtual environment and the colcon build. Each is skipped when up to date.
set -eo pipefail
. "$(dirname "$0")/paths.sh"
cd "$anticipatory_root"

opencv_package() {
  [ ! -d "/opt/ros/${ROS_DISTRO:-none}" ] || echo python3-opencv
}

install_system_packages() {
  local missing=() as_root=() package
  for package in g++ make cmake python3-dev python3-venv libosmesa6 procps iproute2 $(opencv_package); do
    dpkg-query -W -f='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

make_environment() {
  rm -rf "$anticipatory_build"
  if [ -n "${ROS_DISTRO:-}" ]; then
    # ROS is compiled against the system's Python, NumPy and OpenCV, so those stay in charge.
    local python=/usr/bin/python3 numpy
    "$python" -c 'import rclpy' 2>/dev/null || python=python3
    "$python" -m venv --system-site-packages "$anticipatory_venv"
    numpy=$("$python" -c 'import numpy; print(numpy.__version__)')
    "$anticipatory_venv/bin/pip" install -q --no-compile -r requirements/common.in "numpy==$numpy"
  else
    local newest python
    newest=$(<.python-version)
    python=$(type -P "python$newest" || echo python3)
    "$python" -c "import sys; sys.exit(not (3, 12) <= sys.version_info[:2] <= (${newest/./, }))" ||
      { echo "ROS's wheels need Python 3.12 to $newest: install python$newest, or source a ROS 2." >&2; return 1; }
    "$python" -m venv "$anticipatory_venv"
    "$anticipatory_venv/bin/pip" install -q --no-compile -c requirements/lock.txt -r requirements/common.in -r requirements/ros-wheels.in
    "$anticipatory_venv/bin/python" scripts/repair_wheels.py
  fi
}

build_package() {
  anticipatory_activate
  local source="$anticipatory_build/source"
  rm -rf "$anticipatory_build/install" "$source"
  # CMake refuses headers inside the source folder, where the environment is, so it is shown links.
  mkdir "$source"
  ln -s "$PWD"/{CMakeLists.txt,package.xml,setup.cfg,anticipatory_learning,config,launch,scripts,srv_msgs} "$source"
  # Run by the environment's Python, so that the installed nodes start with it too.
  python -m colcon --log-base "$anticipatory_build/log" build --paths "$source" --symlink-install \
    --build-base "$anticipatory_build/colcon" --install-base "$anticipatory_build/install" \
    --cmake-args -Wno-dev -DBUILD_TESTING=OFF -DPython3_EXECUTABLE="$anticipatory_venv/bin/python" >"$anticipatory_build/colcon.txt" 2>&1 ||
    { cat "$anticipatory_build/colcon.txt" >&2; return 1; }
}

# step NAME FUNCTION MESSAGE FILE...: runs the function unless it has already succeeded on these files.
step() {
  local done="$anticipatory_build/$1.done" fingerprint
  fingerprint=$({ pwd; sha256sum "${@:4}"; } | sha256sum)
  [ "$(cat "$done" 2>/dev/null)" != "$fingerprint" ] || return 0
  echo "$3"
  "$2"
  echo "$fingerprint" >"$done"
}

install_system_packages
step environment make_environment "Making the Python environment (a few minutes)" requirements/* .python-version
step package build_package "Building the ROS package (about a minute)" \
  CMakeLists.txt package.xml setup.cfg srv_msgs/*/* launch/*.py config/*
