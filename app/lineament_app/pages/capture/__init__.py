"""The Capture page: depth cameras, the fused head and the gallery."""
