PYTHON ?= python3
BIN := .venv/bin
# The tests' models are tiny, so two processes of one thread beat one process of many.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
# Tests start many processes, and each would compile alkit anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test docs dist check-installs test-oldest

demo: .venv/installed
	$(BIN)/alkit demo

test: .venv/installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0 .
	$(PYTEST)
	$(BIN)/mkdocs build --strict

docs: .venv/installed
	$(BIN)/mkdocs serve

dist:
	rm -rf dist
	$(PYTHON) -m venv build/tools
	build/tools/bin/python -m pip install --quiet build twine
	build/tools/bin/python -m build
	build/tools/bin/twine check --strict dist/*

check-installs: dist
	$(PYTHON) release/check_installs.py

test-oldest:
	$(PYTHON) -m venv --clear build/oldest
	$(PYTHON) release/oldest.py > build/oldest.txt
	build/oldest/bin/python -m pip install --quiet --constraint build/oldest.txt --editable ".[dev]"
	build/oldest/bin/pytest

# pip compiles on one core, and the libraries' own tests too. Like pip, pass over what will not compile.
.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x '/tests/' .venv/lib || true
	touch $@

node_modules/installed: package.json package-lock.json
	@command -v npm >/dev/null || { echo "ESLint needs Node.js and npm. Install them, then run make again."; exit 1; }
	npm ci --no-audit --no-fund
	touch $@
