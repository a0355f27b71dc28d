"""`grader mark`: a page on this machine for marking by hand. It writes decisions files."""
