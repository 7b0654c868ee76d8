# Where set-up puts things. Sourced by setup.sh and env.sh.
anticipatory_root=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")/.." && pwd)
# A sourced ROS 2 names itself in ROS_DISTRO; the wheels do not.
anticipatory_build="$anticipatory_root/build/${ROS_DISTRO:-wheels}"
anticipatory_venv="$anticipatory_build/venv"

anticipatory_activate() {
  . "$anticipatory_venv/bin/activate"
  # Set-up leaves the compiling to the first import, and no later one should repeat it.
  unset PYTHONDONTWRITEBYTECODE
  if [ -z "${ROS_DISTRO:-}" ]; then
    export AMENT_PREFIX_PATH="$anticipatory_venv" CMAKE_PREFIX_PATH="$anticipatory_venv"
  fi
}
