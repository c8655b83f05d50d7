import hashlib
from functools import lru_cache
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from knowledge.models.index import SKETCH_DIMENSIONS

Vectors = NDArray[np.float32]


class Unavailable(Exception):
    """No vectors for now. The text is for the workspace's members."""

    def __init__(self, text: str, *, retry_after: int | None = None) -> None:
        super().__init__(text)
        self.retry_after = retry_after


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def sketch(vectors: Vectors, space_id: UUID) -> Vectors:
    """Vectors at the HNSW index's size: padded, which keeps their angles, or folded, which nearly does.

    Each space flips its own choice of signs. That changes no angle within the space, but turns it away from every
    other, so another workspace's chunks on the same subject do not crowd its neighbours out of the shared graph.
    """
    size = vectors.shape[-1]
    padded = np.zeros((len(vectors), size + -size % SKETCH_DIMENSIONS), np.float32)
    padded[:, :size] = vectors * _signs(space_id, size)
    return unit(padded.reshape(len(vectors), -1, SKETCH_DIMENSIONS).sum(axis=1))


@lru_cache(maxsize=256)
def _signs(space_id: UUID, size: int) -> Vectors:
    # From a hash, as a random generator's stream may change with its version.
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(space_id.bytes).digest(size), np.uint8), count=size)
    return bits.astype(np.float32) * 2 - 1
