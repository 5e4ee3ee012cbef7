"""Four ways from photographs to a textured head."""
