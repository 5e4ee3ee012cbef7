"""From faces to scores, their fusion and a likelihood ratio."""
