BIN := .venv/bin

.PHONY: demo test test-full lint setup lock

demo: setup
	$(BIN)/inbounds demo

test: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m "not slow"

test-full: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup:
	@bash scripts/setup

lock: setup
	$(BIN)/uv pip compile -q pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock
