"""Seeds that depend on the root seed and a name, and not on what else runs or in which order."""

import hashlib
import json

import numpy as np


def derive_seed(root: int, *name: str | int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps([root, *name]).encode()).digest()[:16], "big")


def generator(root: int, *name: str | int) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(derive_seed(root, *name)))
