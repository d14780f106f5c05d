"""Selection from a whole dataset, and from a stream."""

import tempfile
import threading
from typing import Any, Literal, Unpack

from . import _core
from ._coreset import Coreset
from ._inputs import Instances, dataset_of
from ._listener import Listener
from ._options import Comparing, comparison_of, settings_of


def build(
    instances: Instances,
    size: int | str | None = None,
    *,
    radius: float | None = None,
    masses: Any = None,
    method: Literal["farthest", "paper", "uniform"] = "farthest",
    seed: int = 0,
    ddim: int = 1,
    threads: int | None = None,
    progress: bool | None = None,
    **comparing: Unpack[Comparing],
) -> Coreset:
    """Selects `size` instances, or as many as bring every instance within `radius` of one.

    Args:
        instances: an (N, n, d) array or CPU tensor, a list of (n, d) ones, a list of networkx
            graphs, `Graphs`, a path or a list of paths.
        size: a number, or a share such as "3%". With fewer distinct instances than that, it warns
            and returns those.
        masses: for each instance, a mass for each point or node. They need not sum to 1.
        progress: whether to draw a bar; by default, on a terminal or in a notebook.

    The other arguments are the options of `wcoreset build`, which makes the same selection.

    Raises:
        ValueError: for a wrong option, or a bad instance, which it names.

    >>> import numpy as np, wcoreset
    >>> random = np.random.default_rng(0)
    >>> ragged = [random.random((n, 2)) for n in random.integers(10, 20, 200)]
    >>> wcoreset.build(ragged, radius=0.2).radius <= 0.2
    True
    """
    percent = None
    if isinstance(size, str):
        percent = float(size[:-1]) if size.endswith("%") else 0
        if not 0 < percent <= 100:
            raise ValueError(f"size must be a number or a share such as '3%', not {size!r}")
        size = 1  # replaced once the instances are counted
    comparison = comparison_of(comparing)
    settings = settings_of(comparison, method, size, radius, ddim, seed)
    data = dataset_of(instances, masses, comparison.read)
    with Listener(threads, progress) as listener:
        return Coreset(_core.select(data.core, settings, percent, listener))


class StreamBuilder:
    """Selects in one pass, in memory that does not grow with the stream, as `wcoreset stream` does.

    >>> import numpy as np, wcoreset
    >>> random = np.random.default_rng(0)
    >>> builder = wcoreset.StreamBuilder(size=20)
    >>> for _ in range(5):
    ...     builder.add(random.random((100, 20, 2)))
    >>> int(builder.coreset().weights.sum())
    500
    """

    def __init__(
        self,
        size: int | None = None,
        *,
        radius: float | None = None,
        seed: int = 0,
        ddim: int = 1,
        threads: int | None = None,
        progress: bool | None = None,
        **comparing: Unpack[Comparing],
    ) -> None:
        self._comparison = comparison_of(comparing)
        self._listener = Listener(threads, progress)
        self._lock = threading.Lock()  # the work runs without the GIL
        settings = settings_of(self._comparison, "farthest", size, radius, ddim, seed)
        with tempfile.TemporaryDirectory() as scratch:  # its one file stays open without a name
            self._builder = _core.StreamBuilder(settings, scratch)

    @property
    def count(self) -> int:
        """The number of instances added."""
        with self._lock:
            return self._builder.count()

    def add(self, instances: Instances, *, masses: Any = None) -> None:
        """Adds a batch, of the same kind as the first. Those before a bad instance are kept."""
        data = dataset_of(instances, masses, self._comparison.read)
        with self._lock, self._listener as listener:
            self._builder.add(data.core, listener)

    def coreset(self) -> Coreset:
        """The coreset of all instances so far. More may be added afterwards."""
        with self._lock, self._listener as listener:
            return Coreset(self._builder.result(listener))
