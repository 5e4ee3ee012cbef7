"""Learns the shape prior, the albedo model and the regressor."""
