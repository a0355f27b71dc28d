"""What a handout adds to `grader.checking` and `grader.answers`, to run them in a live notebook.

The set-up cell carries these modules and all that they import, so none may need more than the
standard library of Python 3.10.
"""
