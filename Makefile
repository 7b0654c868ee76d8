SHELL := bash
IN_ENV := . scripts/env.sh &&

.PHONY: setup demo lint test lock clean

setup:
	@scripts/setup.sh

demo: setup
	@$(IN_ENV) anticipate demo

lint: setup
	$(IN_ENV) ruff check . && ruff format --check . && mypy

# The ROS tests run in real time, so they have the machine to themselves.
test: lint
	$(IN_ENV) OPENBLAS_NUM_THREADS=1 python -m pytest -p xdist -n 2 --ignore test/ros
	$(IN_ENV) python -m pytest test/ros

lock:
	scripts/lock.sh

clean:
	rm -rf build
