"""The environment variables that a grading process must start with."""

# Neither the order of a set nor the locale may change a result. Python reads these only at start.
REPRODUCIBLE_ENV = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
