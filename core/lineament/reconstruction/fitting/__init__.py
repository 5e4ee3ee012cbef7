"""Fits the head model to what photographs show: landmarks, outlines and parallax."""
