PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint bench pictures bundle check-wheel qt-libraries

# Opens the window; with no display, writes the paper's figures instead.
run: .venv/.base
	@if $(BIN)/python -c 'from vicon_app.main import has_display; raise SystemExit(not has_display())'; then \
		packaging/qt-libraries && $(BIN)/vicon-explorer; \
	else \
		out=figures/$$(date +%Y-%m-%d-%H%M%S); \
		echo "There is no display, so the paper's figures go to $$out instead."; \
		$(BIN)/vicon figures --out $$out; \
	fi

test: .venv/.dev qt-libraries
	$(BIN)/pytest --quiet --numprocesses 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench qt-libraries
	$(BIN)/python -m benchmarks $(ONLY)

pictures: .venv/.base qt-libraries
	$(BIN)/python docs/regenerate.py

bundle: qt-libraries
	$(PYTHON) packaging/build.py

check-wheel: qt-libraries
	$(PYTHON) packaging/check_install.py

qt-libraries:
	@packaging/qt-libraries

$(BIN)/python:
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv; this takes a minute or two, once."
	$(INSTALL) --editable .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/.base
