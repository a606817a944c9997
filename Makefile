# Each target does its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
# The versions that were tested. On another Python than theirs, pip may have to choose: make PINS= ...
PINS ?= --constraint .tested-versions
INSTALL := $(BIN)/pip install --quiet --prefer-binary $(PINS) --editable

.PHONY: run test check bench accuracy reader pictures qt-libraries

run: .venv/has-app qt-libraries
	$(BIN)/digitpad

test: .venv/has-dev qt-libraries
	$(BIN)/pytest --numprocesses 2

check: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ONLY="exact classic" picks some of the benchmarks.
bench: .venv/has-bench qt-libraries
	$(BIN)/python -m tests.benchmarks $(ONLY)

# HANDWRITING is a folder that docs/accuracy.md describes.
accuracy: .venv/has-dev
	$(BIN)/python -m tests.benchmarks.accuracy $(HANDWRITING) $(ONLY)

# The manual's screenshots and the README's animation.
pictures: .venv/has-dev qt-libraries
	$(BIN)/python -m tests.screenshots

reader: .venv/has-app
	$(BIN)/python -m digitpad.build_reader

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("digitpad needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml .tested-versions | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: pyproject.toml .tested-versions | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@ .venv/has-app

# On Linux, Qt needs a few system libraries. Install them if we may; if not, say how.
qt-libraries: .venv/has-app
	@if ldd .venv/lib/*/site-packages/PySide6/Qt/plugins/platforms/libqxcb.so 2>/dev/null | grep -q 'not found'; then \
	    packages=$$($(BIN)/python -c 'from digitpad.ui.launch import LIBRARIES; print(LIBRARIES)'); \
	    echo "Qt needs some system libraries. Installing them with apt-get: $$packages"; \
	    [ "$$(id -u)" = 0 ] || sudo='sudo -n'; \
	    $$sudo sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq $$packages" >/dev/null 2>&1 || \
	    printf 'Qt lacks some system libraries. On Debian or Ubuntu, run:\n  sudo apt-get install %s\n' "$$packages"; \
	fi
