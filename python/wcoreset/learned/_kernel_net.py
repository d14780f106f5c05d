"""A network that gives a relaxed epsilon-kernel: convex combinations that keep a set's widths."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ._parts import Network, fit, perceptron, random_motions, whitened, whitening
from ._samples import Points

WIDTH = 32
SHARPNESS = 10  # of the softmax, which must come near to picking single points


class SumFormerBlock(nn.Module):
    """Each point hears the mean over all, so the cost is linear in their number."""

    def __init__(self) -> None:
        super().__init__()
        self.message, self.heard = nn.Linear(WIDTH, WIDTH), perceptron(WIDTH, WIDTH, WIDTH)
        self.own, self.update = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, states: Tensor) -> Tensor:
        heard = self.heard(self.message(states).relu().mean(-2, keepdim=True))
        return torch.as_tensor(states + self.update((self.own(states) + heard).relu()))


class KernelNet(Network):
    """Maps (N, n, d) points to (N, size, d) points within their convex hulls, for any n."""

    def __init__(self, dimension: int, size: int = 64) -> None:
        super().__init__(dimension=dimension, size=size)
        blocks = (SumFormerBlock() for _ in range(3))
        self.scores = nn.Sequential(nn.Linear(dimension, WIDTH), *blocks, nn.Linear(WIDTH, size))

    def forward(self, points: Tensor) -> Tensor:
        mean = points.mean(-2, keepdim=True)
        centred = points - mean
        fat = whitened(centred, whitening(centred))
        reach = fat.norm(dim=-1, keepdim=True).amax(-2, keepdim=True).clamp(min=1e-6)
        scores = self.scores((fat * (2 / reach)).float())
        return torch.as_tensor(mean + (SHARPNESS * scores.mT).softmax(-1).to(mean.dtype) @ centred)


def width_errors(kernels: Tensor, points: Tensor, directions: int = 1000) -> Tensor:
    """The share of its width that each kernel lacks, in each of some random directions."""
    along = torch.randn(directions, points.shape[-1], dtype=points.dtype, device=points.device)
    kept, whole = (along @ x.mT for x in (kernels, points))
    widths = (whole.amax(-1) - whole.amin(-1)).clamp(min=1e-30)
    return (widths - (kept.max(-1).values - kept.min(-1).values)) / widths


def train_kernel_net(sets: Sequence[Points], size: int = 64, steps: int = 3000) -> KernelNet:
    """Minimises the error of the directional widths, on sets of one size turned at random."""
    centred = np.array(sets) - np.mean(sets, axis=1, keepdims=True)
    points = torch.tensor(centred, dtype=torch.float32)
    model = KernelNet(points.shape[-1], size)

    def loss() -> Tensor:
        batch = points[torch.randint(len(points), (16,))] @ random_motions(16, points.shape[-1])
        return width_errors(model(batch), batch, 256).square().mean().add(1e-12).sqrt()

    fit(model, loss, steps, 3e-3)
    return model
