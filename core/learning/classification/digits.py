"""MNIST, as three pools that share no image."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...support.arrays import Bytes, Integers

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

    def different_images(self) -> set[bytes]:
        """Return the pixels of each image, with exact copies counted once."""
        return {image.tobytes() for image in self.images}


@dataclass(frozen=True)
class Pools:
    """A prior that saw a new task's samples would void its certificate, so they are kept apart."""

    meta_training: Digits
    adaptation: Digits
    test: Digits

    def __iter__(self) -> Iterator[Digits]:
        return iter((self.meta_training, self.adaptation, self.test))

    def packed(self) -> bytes:
        """The pools as bytes, which is how a training job is given its data."""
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
        """Return how many different images are in more than one pool."""
        first, second, third = (pool.different_images() for pool in self)
        return len(first & second | first & third | second & third)

    def has_copies(self) -> bool:
        """Return whether two pools share an image, or the test pool holds one twice.

        Either casts doubt on the test images being independent draws that no learning saw.
        """
        return bool(self.shared_images()) or len(self.test.different_images()) < len(self.test)
