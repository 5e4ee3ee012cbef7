"""Finds the head in each depth view, and brings the views together."""
