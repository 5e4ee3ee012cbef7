"""One module a page of the window. Pages show the session and ask it for changes; they compute nothing."""
