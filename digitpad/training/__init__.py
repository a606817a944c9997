"""From a dataset and a recipe to a run. Read `loop.py` first."""
