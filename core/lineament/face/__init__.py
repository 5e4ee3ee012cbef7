"""Detection, landmarks, pose and quality."""
