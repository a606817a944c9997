"""Readers of labelled digits, one for each format. `storage.opening` chooses among them."""
