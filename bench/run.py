"""Prints the tables of docs/benchmarks.md. Run it through scripts/bench, on an idle machine."""

import argparse
import os
import tempfile

import accuracy
import clouds
import grid
import interfaces
import networks
import pairs
from measuring import pot_solve

import jobs

SECTIONS = {
    section.__name__: section
    for section in (
        grid.grid,
        grid.gudhi,
        interfaces.interfaces,
        jobs.build,
        jobs.python,
        jobs.parsing,
        jobs.scaling,
        jobs.huge,
        jobs.stream,
        jobs.align,
        accuracy.search,
        accuracy.drift,
        pairs.assignment,
        pairs.transport,
        pairs.rwd,
        pairs.large,
        clouds.kernel,
        networks.product_net,
        networks.shortlists,
        networks.kernel_net,
        networks.extent_net,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    print(f"One POT solve takes {pot_solve() * 1e6:.0f} us.")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names:
            SECTIONS[name]()


if __name__ == "__main__":
    main()
