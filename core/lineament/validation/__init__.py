"""Data sets, protocols and error rates."""
