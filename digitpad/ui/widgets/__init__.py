"""Widgets that know nothing of the state: they have setters, and emit what the user wants."""
