"""What is done in a case: intake, comparing, computing again, and who may see what and when."""
