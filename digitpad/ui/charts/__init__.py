"""Pictures made from plain data. The screen and an exported figure paint the same ones."""
