"""Networks as safetensors files, which hold numbers and JSON and nothing that could run."""

import json
import os
import tempfile
from pathlib import Path

import safetensors.torch
import torch

from ._extent_net import ExtentNet
from ._kernel_net import KernelNet
from ._parts import Network
from ._product_net import ProductNet

VERSION = 1
KINDS = {kind.__name__: kind for kind in (ProductNet, KernelNet, ExtentNet)}


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Writes the file whole or not at all."""
    about = {"version": VERSION, "kind": type(network).__name__, "settings": network.settings}
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as scratch:
        staged = Path(scratch) / "network"
        staged.write_bytes(
            safetensors.torch.save(network.state_dict(), {"wcoreset": json.dumps(about)})
        )
        staged.replace(path)


def load(path: str | os.PathLike[str]) -> Network:
    """Opens what `save` wrote, ready for use. Raises ValueError for any other file."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["wcoreset"])
        if about["version"] != VERSION:
            raise ValueError(f"its format version is {about['version']}, not {VERSION}")
        with torch.device("meta"):  # so that only the file's own tensors take memory
            network = KINDS[about["kind"]](**about["settings"])
        network.load_state_dict(safetensors.torch.load_file(path), assign=True)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{path} is not a network that wcoreset saved: {error}") from None
    return network.eval()
