"""Describes a fused face, and looks for it in a gallery."""
