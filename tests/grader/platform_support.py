"""What the platforms' tests share: releases, submissions, and a stand-in for GitHub's runner."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support import notebook, run_grader, solved

# The quick tests use this environment's packages. The slow ones install the release with pip.
INSTALLED_OR_NOT = [False, pytest.param(True, marks=pytest.mark.slow)]
BIN = Path(sys.executable).parent
WRONG_DECODE = r"""
def decode(ids, merges):
    raise ValueError("\n::error::obeyed\n##[error]obeyed\n```\n<img src=x>\n# heading")
"""
SUBMISSIONS = {
    "right": notebook(*solved()),
    "wrong": notebook(*solved(decode=WRONG_DECODE)),
    "missing": None,
}


def release(target, out, *options, **keywords):
    run = run_grader("release", "bpe", "--for", target, "--out", out, *options, **keywords)
    assert run.returncode == 0, run.stderr
    return run.stdout


def hand_in(folder, content):
    """Put the notebook in place, beside files that would break any Python that imported them."""
    folder.mkdir(exist_ok=True)
    (folder / "bpe.ipynb").unlink(missing_ok=True)
    for module in ("pip", "pytest", "venv", "grader"):
        (folder / f"{module}.py").unlink(missing_ok=True)
        if content:
            (folder / f"{module}.py").write_bytes(b"raise SystemExit('shadowed')\n")
    if content:
        (folder / "bpe.ipynb").write_bytes(content)


def run(*command, cwd=None, env=None):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=480,
    )


def fresh_environment(folder):
    assert run(sys.executable, "-m", "venv", folder).returncode == 0
    return folder / "bin"


def log_commands(log):
    """The lines that GitHub's runner would obey."""
    return [line for line in log.splitlines() if line.lstrip().startswith("::") or "##[" in line]


class Job:
    """A workflow's only job, whose `run` steps can be run here."""

    def __init__(self, workflow, checkout, temp, programs=BIN, context=None, env=None):
        (self.job,) = yaml.safe_load(workflow.read_bytes())["jobs"].values()
        self.steps = {step["name"]: step for step in self.job["steps"] if "name" in step}
        self.checkout, self.context = checkout, context or {}
        temp.mkdir(exist_ok=True)
        self.output, self.summary = temp / "output", temp / "summary"
        self.env = (env or {}) | {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": temp,
            "GITHUB_OUTPUT": self.output,
            "GITHUB_STEP_SUMMARY": self.summary,
        }
        for file in (self.output, self.summary):
            file.touch()

    def variables(self, name):
        variables = self.job.get("env", {}) | self.steps[name].get("env", {})
        return {variable: self._evaluate(value) for variable, value in variables.items()}

    def step(self, name):
        step, env = self.steps[name], self.env | self.variables(name)
        ended = run("bash", "-e", "-c", step["run"], cwd=self.checkout, env=env)
        for line in self.output.read_text(encoding="utf-8").splitlines():
            output, _, value = line.partition("=")
            self.context[f"steps.{step.get('id')}.outputs.{output}"] = value
        return ended

    def _evaluate(self, expression):
        choices = re.fullmatch(r"\$\{\{ (.*) \}\}", expression)[1].split(" || ")
        values = (term.strip("'") if term[0] == "'" else self.context.get(term) for term in choices)
        return next(filter(None, values), "")
