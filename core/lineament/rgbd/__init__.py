"""Depth cameras: their frames, the fusion of several views into one head, and identification."""
