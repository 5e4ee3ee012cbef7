"""Images as users bring them."""
