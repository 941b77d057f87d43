PYTHON ?= python3
# `make test PINS=` takes the newest libraries in place of the pinned ones.
PINS ?= --constraint constraints.txt
BIN := .venv/bin
# Files run in the order given, so the short notebooks come last and no worker idles.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: book test strict-book check lint lab setup

book: .venv/site-installed
	$(BIN)/boosting build

# mypy and the start of a build each use one core, so they run side by side.
test: setup
	@$(MAKE) --no-print-directory -j2 lint strict-book
	$(PYTEST) --nbval tests book solutions

strict-book: setup
	$(BIN)/boosting build --strict

check: lint
	$(PYTEST) -m "not slow" --ignore tests/site tests

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: setup
	$(BIN)/jupyter lab index.ipynb

setup: .venv/installed

.venv/site-installed: EXTRAS = site
.venv/installed: EXTRAS = all,dev
.venv/site-installed .venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "The course needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	@echo "Installing the course's libraries into .venv, which takes about two minutes. A first build takes three more."
	@$(PYTHON) -m venv .venv || { echo "On Debian and Ubuntu, first run: sudo apt install python3-venv"; exit 1; }
	@$(BIN)/python -m pip install --quiet --progress-bar off $(PINS) --editable ".[$(EXTRAS)]"
	@$(BIN)/python -c 'import lightgbm, xgboost' || { echo "XGBoost and LightGBM need OpenMP. On macOS run: brew install libomp. On Debian and Ubuntu: sudo apt install libgomp1"; exit 1; }
	@touch $@ .venv/site-installed
