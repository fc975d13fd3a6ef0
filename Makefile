PYTHON ?= python3
# The commit that the benchmark compares the server with.
RELEASE ?= 3dac52f
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint bench

run: .venv/run-installed
	@exec $(BIN)/blackjack-lab serve $(ARGS)

# Some tests wait, so three processes keep two cores busy. They start many servers, which is
# quicker from cached bytecode.
test: .venv/dev-installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/dev-installed .venv/$(RELEASE)/bin/blackjack-lab
	RELEASED_COMMAND=.venv/$(RELEASE)/bin/blackjack-lab $(BIN)/python -m tests.bench $(ARGS)

.venv/$(RELEASE)/bin/blackjack-lab: | $(BIN)/pip
	$(BIN)/python -m venv .venv/$(RELEASE)
	git archive --prefix source/ $(RELEASE) | tar -x -C .venv/$(RELEASE)
	cd .venv/$(RELEASE)/source && ../bin/pip install --quiet -c constraints.txt .

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed. Name one like this: make run PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/run-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv ..."
	@$(INSTALL) -e .
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, with the development tools ..."
	@$(INSTALL) -e '.[dev,postgres]'
	@touch $@ .venv/run-installed
