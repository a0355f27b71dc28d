"""What both sides need from the operating system."""
