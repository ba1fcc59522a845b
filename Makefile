PYTHON ?= python3
BIN := .venv/bin
PYTHON_READY := .venv/.ready
NODE_READY := node_modules/.ready
HARNESS_READY := harness/node_modules/.ready
end_ready = tests/runtime/ends/$(1)/node_modules/.ready
# For the newest vitest and jsdom only, so it stays off the PATH.
export NEW_NODE_BIN ?= $(CURDIR)/.tools/node/bin
# Three workers fill two cores, since many tests wait for a server or a time-out.
# Files start in the order that tests/conftest.py gives them.
PYTEST := $(BIN)/pytest -n 3 --dist loadscope --no-loadscope-reorder --durations 25
# Otherwise each `migrate` that a test starts compiles its modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: check demo test release-check lint lint-python lint-typescript lint-harness setup

demo: $(PYTHON_READY) $(NODE_READY) $(HARNESS_READY)
	npm run --silent --prefix harness demo

test: setup
	$(PYTEST) -m "not release"

# All that `test` leaves out. With CI set, a test that lacks something fails instead of skipping.
release-check: setup $(call end_ready,oldest)
	test -d "$$NEW_NODE_BIN" || micromamba create --yes --quiet --prefix "$$PWD/.tools/node" --channel conda-forge nodejs=24
	CI=true $(PYTEST) -m release

check: lint
	$(BIN)/pytest -q -n 2 -m "not slow" tests/corpus tests/planning tests/report tests/rules

lint: lint-harness lint-python lint-typescript

lint-python: $(PYTHON_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-typescript: $(NODE_READY)
	npm run --silent lint
	npm run --silent typecheck

lint-harness: $(HARNESS_READY) $(NODE_READY)
	npm run --silent --prefix harness lint
	npm run --silent --prefix harness typecheck

setup: $(HARNESS_READY) $(PYTHON_READY) $(NODE_READY) $(call end_ready,oldest-web) $(call end_ready,newest)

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

$(call end_ready,%): tests/runtime/ends/%/package-lock.json
	npm ci --prefix $(dir $<) --ignore-scripts --loglevel=error
	touch $@
