"""The parts of the window. Each ties a few widgets to the state."""
