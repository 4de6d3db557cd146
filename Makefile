PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test drill lint messages

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) scripts/check_platform.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/hotelplatform demo $(if $(PORT),--port $(PORT))

test: install
	$(BIN)/pytest

# Faults in the middle of a batch, on its own Postgres and Redis. QUICK=1 takes minutes.
drill: install
	$(BIN)/pytest --verbose tests/drills

# These load the settings, which must not touch a real installation.
lint messages: export HOTELPLATFORM_DATA := .venv/lint-data
lint messages: export DATABASE_URL :=
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hotelplatform makemigrations --check --dry-run

# It needs GNU gettext. Commit the .mo file too, so that users do not.
# With every folder ignored, compilemessages takes only LOCALE_PATHS.
messages: install
	$(BIN)/hotelplatform makemessages --locale zh_Hans --extension html,txt,py \
		--no-location --no-obsolete --no-wrap \
		--ignore .venv --ignore tests --ignore benchmarks --ignore docs
	$(BIN)/hotelplatform compilemessages --locale zh_Hans --ignore '*'
