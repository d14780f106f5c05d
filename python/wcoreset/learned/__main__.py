"""Trains a network, prints its error on sets that it has not seen, and saves it."""

import argparse
import sys
from pathlib import Path

import numpy as np
import torch

from .._inputs import as_array
from ._extent_net import LATENT, labelled_extents, train_extent_net
from ._kernel_net import KernelNet, train_kernel_net, width_errors
from ._parts import Network
from ._product_net import labelled_pairs, train_product_net
from ._samples import FAMILIES, Points, sample_sets
from ._storage import load, save

USUAL_DATA = {  # the family, its dimension, and the sizes of its sets
    "w1": ("sphere", 3, (100, 300)),
    "rwd": ("uniform", 2, (100, 100)),
    "kernel": ("mixed", 3, (200, 200)),
    "ball": ("mixed", 2, (200, 200)),
    "ellipsoid": ("mixed", 2, (200, 200)),
    "annulus": ("rims", 2, (200, 200)),
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parser_of_arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m wcoreset.learned", description=__doc__)
    add = parser.add_argument
    add("task", choices=USUAL_DATA, help="a distance, a kernel, or a planar extent")
    add("-o", "--output", type=Path, required=True, help="a .safetensors file")
    add("--data", help=f"a .npy file of the shape (N, n, d), or one of {', '.join(FAMILIES)}")
    add("--count", type=positive, default=10_000, help="sets to take (10,000)")
    add("--dimension", type=positive, help="of a family's points")
    add("--points", type=positive, help="in each set of a family")
    add("--steps", type=positive, help="of training (3,000; for an extent, 12,000)")
    add("--processor", type=Path, help="for an extent: a saved kernel network in 5 dimensions")
    add("--seed", type=int, default=0)
    add("--force", action="store_true", help="replace an existing file")
    return parser


def sets_for(options: argparse.Namespace) -> list[Points]:
    family, dimension, sizes = USUAL_DATA[options.task]
    if options.data is None or options.data in FAMILIES:
        sizes = (options.points, options.points) if options.points else sizes
        dimension = options.dimension or dimension
        return sample_sets(options.data or family, options.count, sizes, dimension, options.seed)
    array = as_array(np.load(options.data, mmap_mode="r", allow_pickle=False), options.data)
    if array.ndim != 3:
        raise ValueError(f"{options.data}: expected the shape (N, n, d), not {array.shape}")
    chosen = np.random.default_rng(options.seed).permutation(len(array))[: options.count]
    sets = array[chosen].astype(np.float64)
    for bad in chosen[~np.isfinite(sets).all(axis=(1, 2))]:
        raise ValueError(f"{options.data}[{bad}]: a coordinate is not finite")
    return list(sets)


def trained(options: argparse.Namespace, sets: list[Points]) -> tuple[Network, torch.Tensor]:
    """The network, and its relative errors on the sets held out."""
    if len(sets) < 40:
        raise ValueError(f"training takes at least 40 sets, not {len(sets)}")
    unseen, sets = sets[: len(sets) // 20], sets[len(sets) // 20 :]
    steps = {"steps": options.steps} if options.steps else {}
    if options.task in ("w1", "rwd"):
        product = train_product_net(labelled_pairs(sets, options.task, len(sets)), **steps)
        return product, product.errors(labelled_pairs(unseen, options.task, len(unseen)))
    if options.task == "kernel":
        kernel, points = train_kernel_net(sets, **steps), torch.tensor(np.array(unseen))
        return kernel, torch.cat(
            [width_errors(kernel(x), x).detach() for x in torch.split(points, 16)]
        )
    if options.processor:
        processor = load(options.processor)
    else:
        clouds = sample_sets("mixed", len(sets), (200, 200), LATENT, options.seed)
        processor = train_kernel_net(clouds, **steps)
    if not isinstance(processor, KernelNet):
        raise ValueError(f"{options.processor} is no kernel network")
    extent = train_extent_net(sets, options.task, processor, **steps)
    points, _, radii = labelled_extents(unseen, options.task)
    return extent, extent.errors(extent(points)[1], radii).detach()


def main() -> None:
    parser = parser_of_arguments()
    options = parser.parse_args()
    if options.output.exists() and not options.force:
        parser.error(f"{options.output} exists; --force replaces it")
    if not options.output.parent.is_dir():
        parser.error(f"there is no folder {options.output.parent}")
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)  # a sharp softmax makes many, and they are slow
    try:
        network, errors = trained(options, sets_for(options))
        save(network, options.output)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(f"mean relative error on unseen sets: {errors.mean():.4f}", file=sys.stderr)


if __name__ == "__main__":
    main()
