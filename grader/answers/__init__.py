"""Finding the answers in a student's cells. The kernel and the handout both run this code."""
