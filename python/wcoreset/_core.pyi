import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._listener import Listener

_Path = str | os.PathLike[str]
_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]
_AlignedRow = tuple[_Floats, int, float, float, list[float], list[float]]

version: str

class ReadOptions:
    def __init__(
        self, format: str, dimension: int, embedding: str, embedding_dim: int, /
    ) -> None: ...

class Comparison:
    def __init__(self, read: ReadOptions, metric: str, normalize: bool, sketch: int, /) -> None: ...
    @property
    def read(self) -> ReadOptions: ...

class Settings:
    def __init__(
        self,
        comparison: Comparison,
        method: str,
        size: int | None,
        radius: float | None,
        ddim: int,
        seed: int,
        /,
    ) -> None: ...

class Dataset:
    @staticmethod
    def of_paths(paths: Sequence[_Path], options: ReadOptions, /) -> Dataset: ...
    @staticmethod
    def of_array(
        data: NDArray[np.uint8], type: str, shape: Sequence[int], options: ReadOptions, /
    ) -> Dataset: ...
    @staticmethod
    def of_point_sets(points: Sequence[_Floats], masses: Sequence[_Floats], /) -> Dataset: ...
    @staticmethod
    def of_graphs(
        edges: Sequence[NDArray[np.uint32]], masses: Sequence[_Floats], options: ReadOptions, /
    ) -> Dataset: ...

class Result:
    @property
    def summary(self) -> str: ...
    def read_options(self, format: str, /) -> ReadOptions: ...
    def centres(self) -> tuple[_Integers, _Integers, list[bytes]]: ...
    def assignments(self) -> tuple[_Integers, _Floats]: ...
    def align(
        self, tests: Dataset, normalize: bool, square: bool, greedy: bool, listener: Listener, /
    ) -> tuple[list[_AlignedRow], float]: ...
    def save(self, folder: _Path, force: bool, /) -> None: ...

class StreamBuilder:
    def __init__(self, settings: Settings, scratch: _Path, /) -> None: ...
    def count(self) -> int: ...
    def add(self, data: Dataset, listener: Listener, /) -> None: ...
    def result(self, listener: Listener, /) -> Result: ...

def load(folder: _Path, /) -> Result: ...
def select(
    data: Dataset, settings: Settings, percent: float | None, listener: Listener, /
) -> Result: ...
def distances(
    first: Dataset, second: Dataset, comparison: Comparison, fast: bool, listener: Listener, /
) -> tuple[int, _Floats, _Floats]: ...
