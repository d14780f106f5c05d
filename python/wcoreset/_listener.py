"""What a running job reports to."""

import sys
import warnings

from ._options import whole_number


class Listener:
    """Draws a job's progress bar, turns its notes into warnings, and tells it its threads."""

    def __init__(self, threads: int | None, progress: bool | None) -> None:
        self.threads = 0 if threads is None else whole_number("threads", threads, 1, 4096)
        interactive = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._visible = interactive if progress is None else progress
        self._width = 0

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._width:
            self._draw("")

    def update(self, phase: str, done: float, detail: str) -> None:
        bar = f"[{'#' * int(24 * done):24}] {done:4.0%} " if done >= 0 else ""
        if self._visible:
            self._draw(f"{phase} {bar}{detail}")

    def note(self, message: str) -> None:
        warnings.warn(message, stacklevel=3)

    def _draw(self, text: str) -> None:
        print(f"\r{text:{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(text)
