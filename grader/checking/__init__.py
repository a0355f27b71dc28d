"""Checking an answer. The judge and the handout both run this code, so it needs no library."""
