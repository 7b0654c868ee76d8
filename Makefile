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
	$(IN_ENV) python -m pytest

lock:
	scripts/lock.sh

clean:
	rm -rf build
