"""From pen strokes or a picture to a 28×28 digit that looks like one of MNIST's."""
