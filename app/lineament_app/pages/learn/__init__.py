"""The Learn page: lessons, a head to explore, exercises, and the record of the answers."""
