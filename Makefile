PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/ready

.PHONY: demo test lint bench stage pins

demo: $(READY)
	$(BIN)/wikiglean demo

test: $(READY)
	$(BIN)/python -m pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/deptry src

# AREAS names some of the modules in benchmarks/, and may add --quick.
bench: $(READY)
	$(BIN)/python -m benchmarks $(AREAS)

stage: $(READY)
	$(BIN)/python -m tests.stage

# Needs uv.
pins:
	uv pip compile pyproject.toml --quiet --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements-dev.txt

$(READY): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt --editable .
	touch $@
