"""Readers of labelled images, one for each format. `open.py` chooses among them."""
