"""The maths. Start with `softmax`, then `optimisers.sgd`, then `training`."""
