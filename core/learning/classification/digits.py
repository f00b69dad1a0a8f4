"""MNIST, as three pools that share no image."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...arrays import Integers
from ...assets import ASSETS
from ...errors import InputError
from ...files.idx import Bytes, find_idx, read_idx

SIDE = 28
CLASSES = 10
CREDIT = "MNIST by LeCun & Cortes, CC BY-SA 3.0"


@dataclass(frozen=True)
class Digits:
    images: Bytes
    labels: Bytes

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Integers) -> "Digits":
        return Digits(self.images[rows], self.labels[rows])


@dataclass(frozen=True)
class Pools:
    """A prior that saw a new task's samples would void its certificate, so they are kept apart."""

    meta_training: Digits
    adaptation: Digits
    test: Digits

    def __iter__(self) -> Iterator[Digits]:
        return iter((self.meta_training, self.adaptation, self.test))

    def packed(self) -> bytes:
        """As a run takes its data."""
        buffer = io.BytesIO()
        for pool in self:
            np.save(buffer, pool.images)
            np.save(buffer, pool.labels)
        return buffer.getvalue()

    @classmethod
    def unpacked(cls, content: bytes) -> "Pools":
        buffer = io.BytesIO(content)
        return cls(*(Digits(np.load(buffer), np.load(buffer)) for _ in range(3)))

    def shared_images(self) -> int:
        """How many different images are in more than one pool."""
        first, second, third = ({image.tobytes() for image in pool.images} for pool in self)
        return len(first & second | first & third | second & third)


@cache
def shipped_pools() -> Pools:
    """No seed changes this split, so the defaults could be tuned on the first pool alone."""
    digits = _read(ASSETS / "mnist", "")
    return Pools(digits[:3000], digits[3000:4000], digits[4000:])


def folder_pools(folder: Path) -> Pools:
    """The training file is for meta-training. Halves of the test file serve the new tasks."""
    training, held_out = _read(folder, "train-"), _read(folder, "t10k-")
    if len(held_out) < 2:
        raise InputError("The t10k files must hold 2 images or more.")
    # A file may be sorted, by label or by writer.
    order = np.random.default_rng(0).permutation(len(held_out))
    return Pools(training, *(held_out[half] for half in np.array_split(order, 2)))


def _read(folder: Path, prefix: str) -> Digits:
    image_file = find_idx(folder, f"{prefix}images-idx3-ubyte")
    label_file = find_idx(folder, f"{prefix}labels-idx1-ubyte")
    images, labels = read_idx(image_file, 3), read_idx(label_file, 1)
    if images.shape[1:] != (SIDE, SIDE):
        found = "×".join(map(str, images.shape[1:]))
        raise InputError(f"{image_file.name} must hold images of 28×28 pixels, not {found}.")
    if len(images) != len(labels):
        raise InputError(
            f"{image_file.name} has {len(images):,} images, "
            f"but {label_file.name} has {len(labels):,} labels."
        )
    if labels.max() >= CLASSES:
        place = int(np.argmax(labels >= CLASSES))
        raise InputError(
            f"{label_file.name} must hold labels from 0 to 9, "
            f"but label {place + 1:,} is {labels[place]}."
        )
    return Digits(images, labels)
