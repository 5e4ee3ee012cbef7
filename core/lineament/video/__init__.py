"""Recordings: exact frames, the search for faces, and the frames that make a probe."""
