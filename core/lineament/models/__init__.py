"""The store that fetches, verifies and caches third-party models."""
