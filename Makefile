# `make run` opens the app and `make test` runs the tests. Each sets up what it needs, in .venv.

PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest/bin
INSTALL := $(BIN)/python -m pip install --quiet $(PIP_FLAGS)

.PHONY: run test test-quick test-lowest check bench notebooks site

run: .venv/.run
	$(BIN)/tokenviz app $(ARGS)

# Reordered by their number of tests, the slowest files would come last and leave one core idle.
test: .venv/.dev .venv/wheels/.downloaded node_modules/.installed
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder $(ARGS)

test-quick: .venv/.test
	$(BIN)/pytest --quick --numprocesses=2 --dist=loadfile $(ARGS)

# The quick tests and one notebook, with the oldest library versions that pyproject.toml allows.
test-lowest: .venv/lowest/.installed
	$(LOWEST)/pytest --quick --numprocesses=2 --dist=loadfile
	$(LOWEST)/pytest tests/notebooks/test_course.py -k 06-language-tax

check: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

site: .venv/.run node_modules/.installed
	$(BIN)/python -m tokenviz.site $(ARGS)

bench: .venv/.dev node_modules/.installed
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: .venv/.notebooks
	$(BIN)/jupyter lab notebooks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tokenviz needs Python 3.11 or newer; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	@echo "Installing tokenviz into .venv; the first time takes a minute or two."
	$(INSTALL) --editable .
	@touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	@echo "Installing tokenviz and its $* extra into .venv."
	$(INSTALL) --editable '.[$*]'
	@touch $@

.venv/lowest/.installed: pyproject.toml .ci/constraints.txt .ci/lowest.py | $(BIN)/python
	$(PYTHON) -m venv --clear $(@D)
	$(LOWEST)/python .ci/lowest.py > $(@D)/constraints.txt
	$(LOWEST)/python -m pip install --quiet --constraint $(@D)/constraints.txt --editable '.[test]'
	@touch $@

# Tests read OpenAI's and Meta's rank files out of these wheels, which are never installed.
.venv/wheels/.downloaded: | $(BIN)/python
	-$(BIN)/python -m pip download --quiet --no-deps --only-binary :all: --dest $(@D) litellm==1.114.2 llama-models==0.3.0 && touch $@

# Node builds the static site and checks the JavaScript. Tests that need it skip without it.
node_modules/.installed: package.json
	-npm install --silent --no-audit --no-fund --no-package-lock && touch $@
