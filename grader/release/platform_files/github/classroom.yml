# Runs the visible tests. The grade comes from the instructor's own run, whatever this file says.
name: Autograding Tests

on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: visible-tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  run-autograding-tests:
    # With Classroom 50, which runs these tests itself, the organization sets this variable.
    if: ${{ !github.event.repository.is_template && vars.SKIP_VISIBLE_TESTS != 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
          cache: pip
      # -I keeps a file of yours, such as pip.py or random.py, from replacing a module.
      - name: Install the grader
        run: python -I -m pip install --quiet --requirement requirements.txt
      - name: Run the visible tests
        id: grader
        run: grader platform github
      - name: Report the points
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          GRADER_RESULTS: ${{ steps.grader.outputs.result }}
        with:
          runners: grader
