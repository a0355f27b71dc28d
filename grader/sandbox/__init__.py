"""How the judge starts a kernel, keeps it within its limits, and calls into it."""
