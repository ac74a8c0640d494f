PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs

demo: .venv/installed
	$(BIN)/alkit demo

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest
	$(BIN)/mkdocs build --strict

docs: .venv/installed
	$(BIN)/mkdocs serve

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
