"""The PDF report, its signatures and their verification."""
