PYTHON ?= python3
BIN = .venv/bin

.PHONY: install demo test test-slow test-hosts mutants test-site handouts benchmark benchmark-interfaces lint types

install: .venv/installed

.venv/installed: pyproject.toml grader/judge/plugin.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "This needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12 $(MAKECMDGOALS)"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
		echo "This Python cannot make a virtual environment. Run: sudo apt install python3-venv"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# The examples are our own, so they are graded even where they cannot be confined. A real class's
# decisions do not apply to them.
demo: install
	$(BIN)/grader grade bpe examples/class --out results/demo --no-sandbox --decisions examples

test: lint types
	@test "$$(uname)" != Linux || $(BIN)/python -c 'import pyseccomp' 2>/dev/null || { \
		echo "The tests need libseccomp. Run: sudo apt install libseccomp2 (or dnf install libseccomp)"; exit 1; }
	@command -v git >/dev/null || { echo "The tests need git. Run: sudo apt install git"; exit 1; }
	$(BIN)/pytest -rfEs --numprocesses auto --dist loadfile

test-slow: install
	$(BIN)/pytest -m slow

# Runs the tests of confinement with an old libseccomp, under gVisor, and on Debian's kernels in QEMU.
# It needs root. A test whose tool is missing is skipped, and names the command that installs it.
test-hosts: install
	$(BIN)/pytest -rfEs -m hosts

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
