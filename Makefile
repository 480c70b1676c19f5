BIN := .venv/bin

.PHONY: demo test test-full test-slow lint setup lock

demo: setup
	$(BIN)/inbounds demo

test: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal -m "not slow"

test-full: test test-slow

test-slow:
	@bash scripts/setup-full
	HARBOR_PYTHON=$(CURDIR)/.venv/harbor/bin/python $(BIN)/pytest -q -n 3 --dist worksteal -m slow --durations 10

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --allow-untyped-decorators tasks/kit.pyi tasks/*/*/service/*.py
	$(BIN)/lint-imports

setup:
	@bash scripts/setup

lock: setup
	$(BIN)/uv pip compile -q pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock
