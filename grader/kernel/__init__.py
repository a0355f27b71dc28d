"""The untrusted side. The trusted side starts it as a program, and never imports it."""
