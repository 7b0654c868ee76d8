SHELL := bash
IN_ENV := . scripts/env.sh &&

.PHONY: setup demo lint test lock clean

setup:
	@scripts/setup.sh

demo: setup
	@$(IN_ENV) anticipate demo

lint: setup
	$(IN_ENV) ruff check . && ruff format --check . && mypy

test: lint
	$(IN_ENV) OPENBLAS_NUM_THREADS=1 python -m pytest -p xdist -n 2 --dist worksteal -m "not real_time"
	$(IN_ENV) python -m pytest test/ros -m real_time

lock:
	scripts/lock.sh

clean:
	rm -rf build
