"""The case file and its log. What may be done in a case, and when, is in `casework`."""
