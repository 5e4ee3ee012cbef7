"""Forensic facial comparison."""

__version__ = "0.1.0"
