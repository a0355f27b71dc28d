"""What the judge and a kernel say to each other, and the code that answers a request."""
