PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

# Compare 209 positions with the engine, sweep a few endpoints, replay a game and write a report.
run: .venv/installed-base
	$(BIN)/harness study sweeps/quick.yaml

test: .venv/installed-test
	$(BIN)/pytest -n auto --dist worksteal $(PYTEST_ARGS)

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/vulture

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(if $(filter base,$*),,[$*])'
	@touch $@
