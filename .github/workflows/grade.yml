# For an instructor's private copy of the course: the official grades. docs/ci.md has the set-up.
name: Grade the class

on:
  workflow_dispatch:
    inputs:
      assignment:
        description: Its name in course.toml. Blank for the variable ASSIGNMENT.
      repositories:
        description: ORGANIZATION/PREFIX. Blank for the variable REPOSITORIES.
      late_days:
        description: Also take pushes up to this many days late. Blank for the variable LATE_DAYS, or 0.
  schedule:
    - cron: "17 6 * * *"

permissions:
  contents: read

jobs:
  grade:
    if: github.event_name == 'workflow_dispatch' || vars.GRADE_NIGHTLY == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      ASSIGNMENT: ${{ inputs.assignment || vars.ASSIGNMENT }}
    steps:
      - name: Refuse to publish grades
        env:
          PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$PRIVATE" != true ]; then
            echo "::error::Anyone can read a public repository's logs and artifacts. Grade in a private one."
            exit 1
          fi
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - name: Install the grader
        env:
          INSTALL: ${{ vars.INSTALL || '.' }}
        run: xargs python -m pip install --quiet <<< "$INSTALL"
      # The only step that has the token. It runs nothing of a student's.
      - name: Collect the repositories
        env:
          GH_TOKEN: ${{ secrets.STUDENT_REPOSITORIES_TOKEN }}
          REPOSITORIES: ${{ inputs.repositories || vars.REPOSITORIES }}
          LATE_DAYS: ${{ inputs.late_days || vars.LATE_DAYS || '0' }}
        run: |
          # If only some could not be collected, grade the rest. The next step fails for those.
          grader collect "$ASSIGNMENT" "$REPOSITORIES" --roster roster.csv \
            --late-days "$LATE_DAYS" --out "$RUNNER_TEMP/repositories" ||
            test -f "$RUNNER_TEMP/repositories/submissions.csv"
      - name: Grade
        run: |
          # The grader escapes what students wrote. Even so, have the runner obey none of it.
          resume=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$resume"
          trap 'echo "::$resume::"' EXIT
          grader grade "$ASSIGNMENT" "$RUNNER_TEMP/repositories" --out "$RUNNER_TEMP/results" 2>&1
      - name: Keep the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: grades-${{ env.ASSIGNMENT }}
          path: |
            ${{ runner.temp }}/results
            ${{ runner.temp }}/repositories
          if-no-files-found: ignore
