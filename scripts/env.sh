# Source this in bash after `make setup`, for `python`, `anticipate` and the built package.
. "$(dirname "${BASH_SOURCE[0]}")/paths.sh"
if [ ! -f "$anticipatory_build/package.done" ]; then
  echo "Nothing is built yet: run 'make setup' in $anticipatory_root first." >&2
  return 1
fi
anticipatory_activate
. "$anticipatory_build/install/local_setup.bash"
# The checkout comes first, so that a new Python file needs no rebuild.
export PYTHONPATH="$anticipatory_root${PYTHONPATH:+:$PYTHONPATH}"
export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
