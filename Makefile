PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint bench

run: $(VENV)/run-installed
	@exec $(BIN)/blackjack-lab serve $(ARGS)

# Some tests wait, so three processes keep two cores busy. They start many servers, which is
# quicker from cached bytecode. ALL=1 adds the slow tests.
test: $(VENV)/dev-installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses 3 --dist worksteal \
		$(if $(ALL),,-m 'not slow') $(ARGS)

lint: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/dev-installed
	$(BIN)/python -m tests.bench $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed. Name one like this: make run PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		{ echo "Python's venv module is needed. On Debian or Ubuntu: sudo apt install python3-venv"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/run-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV) ..."
	@$(INSTALL) -e .
	@touch $@

$(VENV)/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV), with the development tools ..."
	@$(INSTALL) -e '.[dev,postgres]'
	@touch $@ $(VENV)/run-installed
