PYTHON ?= python3
BIN := .venv/bin
INSTALL := PYTHONWARNINGS=ignore $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
BASELINE ?= $(wildcard ../shared/bench/notebook_baseline.py)
PAPER ?= $(wildcard ../shared/bench/paper_baseline.py)

.PHONY: site study test lint bench survey picture

site: .venv/.installed  ## Build the demo's report from data/
	$(BIN)/calibreport build data/ -o site/

study: .venv/.installed  ## Simulate a published study, and build its report
	$(BIN)/python examples/study/simulate.py out/simulated-study/data
	$(BIN)/calibreport build out/simulated-study/data -o out/simulated-study/site

test: .venv/.installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/mypy --strict action
	$(BIN)/lint-imports
	cd templates && npx --yes @biomejs/biome@2.6.12 check --error-on-warnings

bench: .venv/.installed-dev  ## Time builds beside the script BASELINE=path/to/script.py
	$(BIN)/python -m benchmarks.targets $(if $(BASELINE),--baseline "$(BASELINE)") $(if $(PAPER),--paper "$(PAPER)")

survey: .venv/.installed-dev  ## Time every command, option and format
	$(BIN)/python -m benchmarks.survey

picture: site .venv/.installed-dev  ## Retake the README's screenshot
	$(BIN)/python -m tests.browser.picture site/index.html docs/report.png

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@ .venv/.installed
