"""Invented people and simulated cameras."""
