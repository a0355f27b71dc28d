PYTHON ?= python3
BIN = .venv/bin

.PHONY: install demo test test-slow mutants test-site handouts benchmark benchmark-interfaces lint types

install: .venv/installed

.venv/installed: pyproject.toml grader/judge/plugin.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# The examples are our own, so they are graded even where they cannot be confined. A real class's
# decisions do not apply to them.
demo: install
	$(BIN)/grader grade bpe examples/class --out results/demo --no-sandbox --decisions examples

test: lint types
	$(BIN)/pytest --numprocesses auto --dist loadfile

test-slow: install
	$(BIN)/pytest -m slow

# Builds the JupyterLite site, which needs npm, and works through it in Chromium.
test-site: install
	$(BIN)/python -m pip install --quiet --editable ".[jupyterlite]"
	$(BIN)/pytest -m slow tests/grader/test_site.py

handouts: install
	for notebook in exercises/*.ipynb; do \
		$(BIN)/grader release $$(basename $$notebook .ipynb) --for notebook --out exercises || exit; \
	done

# Both take options, as in `make benchmark OPTIONS="--size 40"`.
benchmark: install
	$(BIN)/python -m benchmarks.compare $(OPTIONS)

benchmark-interfaces: install
	$(BIN)/python -m benchmarks.interfaces $(OPTIONS)

# Looks for gaps in the tests of every assignment, or of one: `make mutants ASSIGNMENTS=bpe`.
mutants: install
	$(BIN)/python -m pip install --quiet --editable ".[mutants]"
	$(BIN)/python tests/mutants/hunt.py $(ASSIGNMENTS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache

# Folders of exercises and solutions reuse module names, so each is checked by itself.
types: install
	$(BIN)/mypy grader benchmarks exercises/drawing.py
	for folder in $(wildcard $(foreach root,. grader/starter,$(root)/exercises/*/ $(root)/solutions/*/)); do \
		case $$folder in *__pycache__*) continue;; esac; \
		MYPYPATH=$$folder:$$folder/lesson:exercises $(BIN)/mypy --explicit-package-bases $$(find $$folder -name '*.py') || exit; \
	done
