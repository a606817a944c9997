"""Softmax regression: the maths, a trained model, and how to score and explain it."""
