SHELL := bash
IN_ENV := . scripts/env.sh &&
PYTEST := $(IN_ENV) OPENBLAS_NUM_THREADS=1 python -m pytest

.PHONY: setup demo lint test test-cores test-ros lock clean

setup:
	@scripts/setup.sh

demo: setup
	@$(IN_ENV) anticipate demo

lint: setup
	$(IN_ENV) ruff check . && ruff format --check . && mypy

test: setup
	@$(MAKE) --no-print-directory --jobs=2 --output-sync=target test-cores test-ros

test-cores: lint
	$(PYTEST) --ignore test/ros

test-ros: setup
	$(PYTEST) test/ros -m real_time
	$(PYTEST) test/ros -m "not real_time" -p xdist -n 2 --dist worksteal

lock:
	scripts/lock.sh

clean:
	rm -rf build
