"""The case file, its audit log and the examiner's worksheet."""
