name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest # which has chromium, for the tests of pages
    timeout-minutes: 20
    strategy:
      matrix:
        python: ["3.11", "3.14"] # the oldest that is supported, and the releases' own
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make install
      - run: .venv/bin/grader verify
      - run: make demo
      # As root, since the tests of confinement skip the modes that they cannot enter.
      - run: sudo make test

  slow:
    runs-on: ubuntu-latest # which has npm, for the site
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11" # the oldest dependencies have no wheels for a newer one
      - run: make install
      - run: .venv/bin/python -m pip install --quiet --editable ".[jupyterlite]"
      - run: make test-slow

  demo-on-macos:
    runs-on: macos-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: make demo
