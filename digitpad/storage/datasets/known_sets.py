"""The classes of well-known sets, whose files hold only numbers."""

from string import ascii_lowercase, ascii_uppercase, digits

from digitpad.model.classes import Classes
from digitpad.model.examples import Examples

_GARMENTS = [
    "T-shirt/top",
    "Trouser",
    "Pullover",
    "Dress",
    "Coat",
    "Sandal",
    "Shirt",
    "Sneaker",
    "Bag",
    "Ankle boot",
]
_MERGED_LETTERS = digits + ascii_uppercase + "abdefghnqrt"  # the other small letters look like their capitals

# The words in a set's file or folder name, and its classes by their numbers.
_SETS = {
    ("fashion", "mnist"): dict(enumerate(_GARMENTS)),
    ("kmnist",): dict(enumerate("おきすつなはまやれを")),
    ("emnist", "letters"): dict(enumerate(ascii_uppercase, 1)),
    ("emnist", "balanced"): dict(enumerate(_MERGED_LETTERS)),
    ("emnist", "bymerge"): dict(enumerate(_MERGED_LETTERS)),
    ("emnist", "byclass"): dict(enumerate(digits + ascii_uppercase + ascii_lowercase)),
}
# Fashion-MNIST's files have the same names as MNIST's, so its parts are also known by their first labels.
_FASHION_STARTS = ("9003027255095579", "9211614657457341")


def class_names(examples: Examples, file_names: str) -> Classes | None:
    """Names for the numbered classes, if the set is a known one."""
    if "".join(examples.classes[label] for label in examples.labels[:16]) in _FASHION_STARTS:
        file_names += " fashion-mnist"
    for words, names in _SETS.items():
        numbered = {str(number): name for number, name in names.items()}
        if all(word in file_names.lower() for word in words) and set(examples.classes) <= set(numbered):
            return tuple(numbered[label] for label in examples.classes)
    return None
