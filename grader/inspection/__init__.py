"""Watching and editing a student's functions, in the process where they live."""
