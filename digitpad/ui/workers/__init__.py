"""Work that is done off the window's thread."""
