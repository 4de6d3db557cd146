PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/hotelplatform demo $(if $(PORT),--port $(PORT))

test: install
	$(BIN)/pytest

# mypy and makemigrations load the settings, which must not touch a real installation.
lint: export HOTELPLATFORM_DATA := .venv/lint-data
lint: export DATABASE_URL :=
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hotelplatform makemigrations --check --dry-run
