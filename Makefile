PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures bundle check-wheel qt-libraries base dev peers

# Opens the window; with no display, writes the paper's figures instead.
run: base
	@if $(BIN)/python -c 'from vicon_app.main import has_display; raise SystemExit(not has_display())'; then \
		packaging/qt-libraries && $(BIN)/vicon-explorer; \
	else \
		out=figures/$$(date +%Y-%m-%d-%H%M%S); \
		echo "There is no display, so the paper's figures go to $$out instead."; \
		$(BIN)/vicon figures --out $$out; \
	fi

test: dev qt-libraries
	$(BIN)/pytest --quiet --numprocesses 2

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: peers qt-libraries
	$(BIN)/python -m benchmarks $(ONLY)

pictures: base qt-libraries
	$(BIN)/python docs/regenerate.py
	$(BIN)/python docs/gallery.py

bundle: base qt-libraries
	$(BIN)/python packaging/build.py

check-wheel: base qt-libraries
	$(BIN)/python packaging/check_install.py

qt-libraries:
	@packaging/qt-libraries

base:
	@$(PYTHON) packaging/environment.py

dev:
	@$(PYTHON) packaging/environment.py dev

peers:
	@$(PYTHON) packaging/environment.py bench
