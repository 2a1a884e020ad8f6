# Each target sets up what it needs in .venv.
PYTHON ?= python3
STUDY ?= default
VENV ?= .venv
EXTRAS ?= dev,cluster

BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
ON_STUDY = "$(STUDY)" $(if $(OUT),--out "$(OUT)")
# A study that needs torch, speech or dask installs them from these pins when it first asks.
export REASONBOOK_INSTALL_FROM = $(CURDIR)/constraints.txt
export STRICT
# The extras are installed uncompiled, which halves the wait; what is used is compiled once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help paper check explore test lint bench vouch clean

help: ## List the targets
	@awk -F':.*## ' '/^[a-z]+:.*## / {printf "make %-8s %s\n", $$1, $$2}' Makefile

paper: $(VENV)/.core ## Build figures, tables and the report [STUDY=name-or-path] [OUT=dir] [STRICT=1]
	@$(BIN)/reasonbook paper $(ON_STUDY)

check: $(VENV)/.core ## Rebuild from the stored replies and compare with figures/ [STUDY=...] [OUT=dir]
	@$(BIN)/reasonbook check $(ON_STUDY)

explore: $(VENV)/.core ## Read, label and annotate in the browser [STUDY=name-or-path] [OUT=dir]
	@$(BIN)/reasonbook explore $(ON_STUDY)

test: $(VENV)/.with-$(EXTRAS) ## Run the tests, and say which were skipped [ARGS=pytest-options]
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(VENV)/.with-$(EXTRAS) ## Run ruff on all code and notebooks, and mypy and the import contract on src
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

bench: $(VENV)/.with-$(EXTRAS) ## Measure speed and memory beside other harnesses [ARGS=benchmark-names]
	$(BIN)/python -m bench $(ARGS)

vouch: $(VENV)/.core ## After editing a shipped notebook: it reads only declared inputs, so may be skipped
	@$(BIN)/python -m helpers.cli.pipeline.vouch

clean: ## Remove what was built. Replies, labels, downloads and figures stay
	rm -rf build results/*/build .pytest_cache .mypy_cache .ruff_cache .hypothesis

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "reasonbook needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing reasonbook into $(VENV), once."
	@# uv is several times as fast, but does not read pip's settings, such as a private index.
	@$(INSTALL) uv && $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraint constraints.txt --editable . || $(INSTALL) --editable .
	@touch $@

$(VENV)/.with-%: $(VENV)/.core
	@echo "Installing reasonbook[$*] into $(VENV), once."
	@$(INSTALL) --no-compile --editable ".[$*]"
	@touch $@
