"""Small networks that follow geometric algorithms. They need the extra `wcoreset[learned]`.

Their values are estimates: none of them certifies a radius or encloses a set.
"""

from ._extent_net import ExtentNet, labelled_extents, train_extent_net
from ._kernel_net import KernelNet, train_kernel_net, width_errors
from ._product_net import Metric, Pairs, ProductNet, labelled_pairs, train_product_net
from ._samples import sample_sets
from ._storage import load, save

__all__ = [
    "ExtentNet",
    "KernelNet",
    "Metric",
    "Pairs",
    "ProductNet",
    "labelled_extents",
    "labelled_pairs",
    "load",
    "sample_sets",
    "save",
    "train_extent_net",
    "train_kernel_net",
    "train_product_net",
    "width_errors",
]
