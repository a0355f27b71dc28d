"""Grading an assignment that is written as notebooks."""
