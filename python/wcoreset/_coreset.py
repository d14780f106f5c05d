"""The result of a selection."""

import json
import os
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Instances, dataset_of
from ._listener import Listener
from ._options import one_of


@dataclass(frozen=True)
class Alignment:
    """Instance k was moved as ``scales[k] * points @ rotations[k].T + translations[k]``."""

    instances: NDArray[np.float64] | list[NDArray[np.float64]]
    """The moved points: an (N, n, d) array if all instances have one size, else a list."""
    centers: NDArray[np.int64]
    """Each instance's nearest centre, as an index into the coreset's input."""
    distances: NDArray[np.float64]
    scales: NDArray[np.float64]
    rotations: NDArray[np.float64]
    translations: NDArray[np.float64]
    share_outside: float
    """The share of the moved points that lie outside the range of the coreset's coordinates."""


class Coreset:
    """Chosen instances, and a certificate that every instance is within `radius` of one."""

    indices: NDArray[np.int64]
    """The chosen instances, rising; they fit `torch.utils.data.Subset`."""
    weights: NDArray[np.int64]
    """How many instances each stands for."""
    names: list[str]
    radius: float
    centers: NDArray[np.int64]
    """For every instance of the input, the index of its centre."""
    distances: NDArray[np.float64]
    """For every instance of the input, an upper bound on its distance from that centre."""
    summary: dict[str, Any]

    def __init__(self, result: _core.Result) -> None:
        self._result = result
        self.indices, self.weights, names = result.centres()
        self.names = list(map(os.fsdecode, names))
        self.centers, self.distances = result.assignments()
        self.radius = float(self.distances.max())
        self.summary = json.loads(result.summary)

    def __len__(self) -> int:
        return len(self.indices)

    def __repr__(self) -> str:
        return f"<Coreset: {len(self)} of {len(self.centers)} instances, radius {self.radius:.4g}>"

    def align(
        self,
        tests: Instances,
        *,
        masses: Any = None,
        normalize: bool = False,
        square: bool = False,
        method: Literal["nearest", "paper"] = "nearest",
        format: str = "",
        threads: int | None = None,
        progress: bool | None = None,
    ) -> Alignment:
        """Moves each test instance onto its nearest centre, as `wcoreset align` does.

        >>> import numpy as np, wcoreset
        >>> instances = np.random.default_rng(0).random((100, 20, 2))
        >>> coreset = wcoreset.build(instances, size=10)
        >>> centres = instances[coreset.indices]
        >>> np.allclose(coreset.align(3 - centres).instances, centres)
        True
        """
        data = dataset_of(tests, masses, self._result.read_options(format))
        greedy = one_of("method", method, "nearest", "paper") == "paper"
        with Listener(threads, progress) as listener:
            rows, share_outside = self._result.align(data.core, normalize, square, greedy, listener)
        flat, centers, distances, scales, rotations, translations = zip(*rows, strict=True)
        d = len(translations[0])
        moved = [points.reshape(-1, d) for points in flat]
        return Alignment(
            np.array(moved) if len(set(map(len, moved))) == 1 else moved,
            np.array(centers),
            np.array(distances),
            np.array(scales),
            np.reshape(rotations, (-1, d, d)),
            np.array(translations),
            share_outside,
        )

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the folder that `wcoreset build` does; `force` replaces an existing result."""
        self._result.save(folder, force)


def load(folder: str | os.PathLike[str]) -> Coreset:
    """Opens a result that `Coreset.save` or the command line wrote.

    >>> import numpy as np, wcoreset
    >>> wcoreset.build(np.random.default_rng(0).random((30, 20, 2)), size=3).save("result")
    >>> len(wcoreset.load("result"))
    3
    """
    return Coreset(_core.load(folder))
