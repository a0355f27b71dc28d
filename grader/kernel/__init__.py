"""The untrusted side. The trusted side starts it as a program, and never imports it."""

import sys

sys.modules["debugpy"] = None  # type: ignore[assignment]  # ipykernel then skips a slow import
