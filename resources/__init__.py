"""The data that ships with digitpad. This file lets `importlib.resources` find it in every kind of install."""
