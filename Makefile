PYTHON ?= python3
BIN := .venv/bin
PYTHON_READY := .venv/.ready
NODE_READY := node_modules/.ready
HARNESS_READY := harness/node_modules/.ready
ENDS_READY := $(foreach end,oldest oldest-web newest,tests/runtime/ends/$(end)/node_modules/.ready)

.PHONY: check demo test lint lint-python lint-typescript setup

demo: $(PYTHON_READY) $(NODE_READY) $(HARNESS_READY)
	npm run --silent --prefix harness demo

# By default the files with the most tests start first, which leaves the slow browser suites for last.
# Three workers fill two cores, since many tests wait for a server or a time-out.
test: setup
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

check: lint
	$(BIN)/pytest -q -n 2 -m "not slow" tests/corpus tests/planning tests/report tests/rules

lint: lint-python lint-typescript

lint-python: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-typescript: setup
	npm run --silent lint
	npm run --silent typecheck
	npm run --silent --prefix harness lint
	npm run --silent --prefix harness typecheck

setup: $(PYTHON_READY) $(NODE_READY) $(HARNESS_READY) $(ENDS_READY)

# The install builds the runtime, and would otherwise fetch the build's tools a second time.
$(PYTHON_READY): pyproject.toml | $(NODE_READY)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(NODE_READY): package-lock.json
	npm ci
	touch $@

$(HARNESS_READY): harness/package-lock.json
	npm ci --prefix harness
	touch $@

tests/runtime/ends/%/node_modules/.ready: tests/runtime/ends/%/package-lock.json
	npm ci --prefix $(dir $<) --ignore-scripts --loglevel=error
	touch $@
