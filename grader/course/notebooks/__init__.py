"""Assignments that are written as notebooks, in nbgrader's or Otter's format."""
