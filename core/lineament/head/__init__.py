"""The morphable model, camera, renderer and texture."""
