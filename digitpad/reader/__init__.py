"""The reader that ships with digitpad: its doubt, its teaching, and how it chooses the digits of a page."""
