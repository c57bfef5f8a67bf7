# Every target builds the virtual environment that it needs. `make help` lists them.

VENV ?= .venv
PYTHON ?= python3
FLOORS ?= $(VENV)/floors
PORT ?= 8000
DEVICE ?= auto
# The field guide's front page reads the other pages' outputs, so it goes last.
LAST := nbs/pitfalls/index.ipynb
NB ?= $(sort $(shell find nbs -name '*.ipynb' -not -path '*/[._]*' -not -path $(LAST))) $(LAST)

BIN := $(abspath $(VENV))/bin
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
PYTEST := "$(BIN)/python" -m pytest -n 2 --dist loadgroup
LIBRARY := $(VENV)/.library-installed
TOOLS := $(VENV)/.tools-installed
RLLIB := $(VENV)/.rllib-installed

export PATH := $(BIN):$(PATH)
# The networks are small, and one thread a process is the fastest way to run them.
export OMP_NUM_THREADS ?= 1

.PHONY: help demo test test-slow test-gpu test-floors lint export lab docs serve refresh mark mutants benchmarks

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' Makefile

demo: $(LIBRARY) ## Train a recurrent agent, print its score and save its curve
	"$(BIN)/minirl" train minirl/StatelessCartPole-v0 --memory lstm --seed 0 \
		--total-timesteps 100000 --out runs/demo --overwrite
	"$(BIN)/minirl" evaluate runs/demo/agent.pt
	"$(BIN)/minirl" plot runs/demo --out runs/demo/curve.png

test: $(TOOLS) ## Run the tests and every notebook (ARGS= goes to pytest)
	$(PYTEST) $(ARGS)

test-slow: $(TOOLS) ## Run the tests that train for long
	$(PYTEST) -m slow $(ARGS)

# Only the files with such tests are collected, so that the others' imports need not be there.
test-gpu: $(TOOLS) ## Run all that needs a GPU (DEVICE=cuda:1 picks one, DEVICE=sim:1 simulates one)
	"$(BIN)/python" -m pytest -m gpu --device "$(DEVICE)" $$(grep -l mark.gpu tests/*/test_*.py) $(ARGS)

# Ray is left out: its floor is the version that `make test` runs. The oldest Matplotlib calls pyparsing by old names.
test-floors: ## Try the oldest versions that settings.ini allows, in an environment of their own
	@test -x "$(FLOORS)/bin/python" || $(PYTHON) -m venv "$(FLOORS)"
	"$(FLOORS)/bin/python" -m pip install --quiet --no-compile pytest \
		$$(sed -n 's/^ *\([a-z0-9-]*\)>=/\1==/p' settings.ini)
	"$(FLOORS)/bin/python" -m pytest -o markers=xdist_group -o addopts= \
		-W ignore::pyparsing.warnings.PyparsingDeprecationWarning tests/project/floors.py $(ARGS)

# pyproject.toml keeps ruff away from the generated package; --isolated lets it in.
lint: $(TOOLS) ## Run ruff and mypy
	"$(BIN)/ruff" check nbs tests setup.py
	"$(BIN)/ruff" format --check nbs tests setup.py
	"$(BIN)/ruff" check --isolated --select F,E402 minirl
	"$(BIN)/mypy"

export: $(TOOLS) ## Clean the notebooks and write minirl/ from them
	"$(BIN)/nbdev-clean"
	"$(BIN)/nbdev-export"

lab: $(TOOLS) ## Open the notebooks in JupyterLab
	"$(BIN)/jupyter" lab --ip 127.0.0.1 --notebook-dir nbs $(ARGS)

docs: $(TOOLS) ## Build docs/ and README.md from the notebooks' stored outputs
	"$(BIN)/python" -m nbs._site $(ARGS)

serve: ## Serve docs/ to this machine (PORT=8000)
	$(PYTHON) -m http.server $(PORT) --bind 127.0.0.1 --directory docs

refresh: $(TOOLS) ## Run notebooks, slow cells too, and store their outputs (NB= picks some)
	"$(BIN)/python" -m nbs._site.refresh $(NB)

mark: $(TOOLS) ## Mark handed-in notebooks into FOLDER/marks.csv (FOLDER= names the folder)
	@test -n "$$FOLDER" || { echo 'Name the folder, as in: make mark FOLDER=~/week-2'; exit 2; }
	"$(BIN)/python" -m nbs._site.marking "$$FOLDER" $(ARGS)

mutants: $(TOOLS) ## Put each known bug back, and check that a test fails
	"$(BIN)/python" tests/mutants/run.py $(ARGS)

benchmarks: $(TOOLS) $(RLLIB) ## Measure speed and returns, and store the results (eight hours, on a quiet machine)
	for runner in speed costs race defaults returns learning memory tensor_envs pixels probing; do \
		RLLIB_PYTHON="$(BIN)/../rllib/bin/python" "$(BIN)/python" nbs/benchmarks/$$runner.py || exit; \
	done
	"$(BIN)/python" -m nbs._site.refresh nbs/benchmarks/*.ipynb nbs/experiments/07_speed.ipynb nbs/index.ipynb

# RLlib pins an older Gymnasium, so it gets an environment of its own.
$(RLLIB): $(LIBRARY)
	$(PYTHON) -m venv "$(VENV)/rllib"
	"$(VENV)/rllib/bin/python" -m pip install --quiet $$(grep ^torch== requirements-dev.txt)
	"$(VENV)/rllib/bin/python" -m pip install --quiet $$(sed -n 's/^ray.tune./ray[rllib]/p' requirements-dev.txt)
	@touch "$@"

# The pins serve as constraints here, and a constraint may not name an extra.
$(LIBRARY): requirements-dev.txt settings.ini
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"minirl needs Python 3.11 or newer: try make PYTHON=python3.11")'
	@echo "Installing minirl into $(VENV). The first time takes a few minutes."
	@test -x "$(BIN)/python" || $(PYTHON) -m venv "$(VENV)"
	@sed 's/\[.*\]//' requirements-dev.txt > "$(VENV)/pins.txt"
	@$(PIP) --constraint "$(VENV)/pins.txt" torch
	@$(PIP) --constraint "$(VENV)/pins.txt" --editable .
	@touch "$@"

$(TOOLS): $(LIBRARY)
	@echo "Installing the development tools into $(VENV)."
	@$(PIP) --requirement requirements-dev.txt
	@touch "$@"
