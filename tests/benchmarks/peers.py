"""The same work in scikit-learn and PyTorch. Each function returns its seconds, from bytes in memory."""

import time
import warnings

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional


def objective(weights, bias, digits):
    scores = digits.images.reshape(-1, 784) / 255 @ weights.T + bias
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(digits)), digits.labels]
    return losses.mean() + np.square(weights).sum() / 2 / len(digits)


def scikit_learn(digits, dtype=np.float32, **settings):
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):  # its default stops before it converges
        model = LogisticRegression(**settings).fit(digits.images.reshape(-1, 784) / dtype(255), digits.labels)
    return time.perf_counter() - start, model


def newton_cg_iterations(digits, target):
    """The fewest iterations that reach the target, so that the peer is timed doing no more than it must."""
    for iterations in range(6, 30):
        _, model = scikit_learn(digits, solver="newton-cg", tol=1e-8, max_iter=iterations)
        if objective(model.coef_, model.intercept_, digits) <= target:
            return iterations
    raise AssertionError("newton-cg never reached the target")


def torch_recipe(digits, name):
    start = time.perf_counter()
    x = torch.from_numpy(digits.images.reshape(-1, 784)) / (256 if name == "early-stopping" else 255)
    y = torch.from_numpy(digits.labels).long()
    model = nn.Linear(784, 10)
    for parameter in model.parameters():
        nn.init.zeros_(parameter)
    optimiser = torch.optim.SGD(model.parameters(), 0.13 if name == "early-stopping" else 0.5)

    def step(batch):
        optimiser.zero_grad()
        functional.cross_entropy(model(x[batch]), y[batch]).backward()
        optimiser.step()

    if name == "classic":
        for batch in torch.cat([torch.randperm(len(x)), torch.randperm(len(x))]).split(100)[:1000]:
            step(batch)
    elif name == "full-batch":
        for _ in range(300):
            step(slice(None))
    else:
        for _ in range(74):  # where the rule stops
            for first in range(0, 49_800, 600):
                step(slice(first, first + 600))
            with torch.no_grad():
                (model(x[50_000:59_600]).argmax(1) != y[50_000:59_600]).sum().item()
    return time.perf_counter() - start


def cnn():
    """The layers of PyTorch's MNIST example."""
    convolutions = nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2)
    dense = (
        nn.Dropout(0.25),
        nn.Flatten(),
        nn.Linear(9216, 128),
        nn.ReLU(),
        nn.Dropout(0.5),
        nn.Linear(128, 10),
    )
    return nn.Sequential(*convolutions, *dense)


def _as_input(images):
    return (torch.from_numpy(images)[:, None] / 255 - 0.1307) / 0.3081


def cnn_classify(model, images):
    start = time.perf_counter()
    with torch.inference_mode():
        answers = torch.cat([model.eval()(batch).argmax(1) for batch in _as_input(images).split(100)])
    return time.perf_counter() - start, answers.numpy()


def cnn_training(dataset, target):
    """Whole epochs with the example's optimiser, until the target is met. Testing is not timed."""
    torch.manual_seed(1)
    model, seconds = cnn(), 0
    x, y = _as_input(dataset.digits.images), torch.from_numpy(dataset.digits.labels).long()
    optimiser = torch.optim.Adadelta(model.parameters(), 1.0)
    schedule = torch.optim.lr_scheduler.StepLR(optimiser, 1, 0.7)
    for _ in range(14):
        start = time.perf_counter()
        for batch in torch.randperm(len(x)).split(64):
            optimiser.zero_grad()
            functional.cross_entropy(model.train()(x[batch]), y[batch]).backward()
            optimiser.step()
        schedule.step()
        seconds += time.perf_counter() - start
        if np.mean(cnn_classify(model, dataset.own_test.images)[1] == dataset.own_test.labels) >= target:
            break
    return seconds


def rapid_ocr():
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})
