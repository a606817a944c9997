"""Everything that the window knows, with no widgets, so that tests can drive it directly."""
