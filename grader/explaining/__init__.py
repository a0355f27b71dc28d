"""Explaining a failure in four steps: name, locate, trace, pattern. None changes a score."""
