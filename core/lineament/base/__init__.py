"""What every layer shares: files, stored formats, text, the clock, poses and the laboratory's settings."""
