PYTHON ?= python3
MODEL ?= Xenova/all-MiniLM-L6-v2
CLIENTS ?= .venv/clients
LIBRARIES := .venv/client-libraries
RECIPES ?= .venv/recipes
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
# As pip does for a wheel. Where Python may not write bytecode, the hook would compile itself at every prompt.
COMPILE := $(BIN)/python -m compileall -q accounts config memory

.PHONY: run dev test test-postgres test-clients test-recipes lint bench bench-peers

run: .venv/.run
	$(BIN)/carryover serve $(ARGS)

dev: .venv/.dev
	$(BIN)/carryover serve --dev $(ARGS)

# By default, the files with the fewest tests run last. Those are the slowest, and would leave a core idle.
test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder $(ARGS)

# The other tests use no database, or start their own of both kinds, so `make test` has already covered them.
test-postgres: .venv/.dev
	$(BIN)/python -m tests.postgres $(MAKE) test ARGS='-m "database and not server" $(ARGS)'

# Real agent clients against a mock model, in a network namespace that has only loopback.
test-clients: .venv/.dev $(CLIENTS)/.installed $(LIBRARIES)/.downloaded
	PIP_NO_INDEX=1 PIP_FIND_LINKS="$(abspath $(LIBRARIES))" \
	PATH="$(abspath $(CLIENTS))/node_modules/.bin:$$PATH" unshare --map-root-user --net \
		sh -c 'ip link set lo up && exec "$$@"' - $(BIN)/pytest tests/clients $(ARGS)

# The tests install the client package from a server. They have no network, so its libraries are fetched first.
$(LIBRARIES)/.downloaded: constraints.txt memory/wire/client_wheel.py | .venv/.dev
	$(BIN)/pip download --quiet --constraint constraints.txt --dest $(LIBRARIES) \
		$$($(BIN)/python -c 'from memory.wire.client_wheel import LIBRARIES; print(*LIBRARIES)')
	touch $@

$(CLIENTS)/.installed: tests/clients/package.json
	mkdir -p $(CLIENTS)
	cp $< $(CLIENTS)
	npm install --prefix $(CLIENTS) --no-audit --no-fund
	touch $@

# The SDKs of docs/own-agents.md get a venv of their own, so that their pins never meet ours.
test-recipes: .venv/.dev $(RECIPES)/.installed
	RECIPES_PYTHON="$(abspath $(RECIPES))/bin/python" $(BIN)/pytest tests/recipes/sdks.py $(ARGS)

$(RECIPES)/.installed: tests/recipes/requirements.txt
	$(PYTHON) -m venv $(RECIPES)
	$(RECIPES)/bin/pip install --quiet --no-compile --requirement $<
	touch $@

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

BENCH = $(BIN)/python -m tests.bench.costs $(if $(DATA),--data '$(DATA)') --model '$(MODEL)'

bench: .venv/.dev
	$(if $(TASKS),$(BIN)/python -m tests.bench.delivery '$(TASKS)')
	$(if $(FILES),$(BIN)/python -m tests.bench.every_call '$(FILES)')
	$(if $(FILES),$(BIN)/python -m tests.bench.imports '$(FILES)')
	$(if $(FILES),$(BIN)/python -m tests.bench.year '$(FILES)')
	$(BENCH) $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.bench.recall_speed)
	$(if $(ARGS),,$(BIN)/python -m tests.bench.rush $(if $(AGAINST),--against '$(AGAINST)'))
	$(if $(ARGS),,$(BIN)/python -m tests.bench.working_day $(if $(TASKS),--tasks '$(TASKS)'))
	$(if $(ARGS),,$(BIN)/python -m tests.bench.big_projects $(if $(TASKS),--tasks '$(TASKS)'))

bench-peers: .venv/.dev
	$(BENCH) --peer all $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	$(COMPILE)
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	$(COMPILE)
	touch $@ .venv/.run
