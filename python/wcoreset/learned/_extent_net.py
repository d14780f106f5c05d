"""Planar extents by an encoder that lifts each point, a frozen kernel network, and a decoder."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .._options import one_of
from ..geometry import Figure, enclose
from ._kernel_net import KernelNet
from ._parts import Network, fit, perceptron, random_motions, whitened, whitening
from ._samples import Points

LATENT = 5


class ExtentNet(Network):
    """Maps (N, n, 2) points to centres and radii, as `wcoreset.geometry.enclose` gives them."""

    def __init__(self, figure: Figure, size: int = 64) -> None:
        super().__init__(figure=figure, size=size)
        self.figure = one_of("figure", figure, "ball", "ellipsoid", "annulus")
        self.encoder = perceptron(3, 32, LATENT - 2)
        self.processor = KernelNet(LATENT, size).requires_grad_(False)
        self.of_point = perceptron(LATENT, 64, 64)
        self.of_set = perceptron(128, 128, 128, 6)

    def frame(self, points: Tensor) -> tuple[Tensor, Tensor]:
        """An origin and axes in which the set has about the unit circle's size."""
        mean = points.mean(-2, keepdim=True)
        axes = whitening(points - mean)
        if self.figure != "ellipsoid":
            axes = axes.norm(dim=(-2, -1), keepdim=True) * torch.eye(2).to(axes)
        local = whitened(points - mean, axes)
        middle = (local.amax(-2, keepdim=True) + local.amin(-2, keepdim=True)) / 2
        reach = (local - middle).norm(dim=-1).amax(-1).clamp(min=1e-6)
        return mean + middle @ axes.mT, axes * reach[..., None, None]

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor]:
        origin, axes = self.frame(points)
        local = whitened(points - origin, axes).float()
        lifts = self.encoder(torch.cat([local, local.square().sum(-1, keepdim=True)], -1))
        states = self.of_point(self.processor(torch.cat([local, lifts], -1))).relu()
        decoded = self.of_set(torch.cat([states.max(-2).values, states.mean(-2)], -1))
        shift, shape = decoded.to(points.dtype).split([2, 4], -1)
        centers = (origin + shift[..., None, :] @ axes.mT)[..., 0, :]
        if self.figure == "ellipsoid":
            stretch = shape.unflatten(-1, (2, 2)) + torch.eye(2).to(shape)
            return centers, torch.linalg.svdvals(axes @ stretch)
        outer = axes[..., 0, :1] * shape[..., :1].exp()
        if self.figure == "ball":
            return centers, outer
        return centers, torch.cat([outer * (1 + shape[..., 1:2]).sigmoid(), outer], -1)

    def errors(self, radii: Tensor, true_radii: Tensor) -> Tensor:
        """The relative errors of the radii; for an annulus, of its width."""
        if self.figure == "annulus":
            radii, true_radii = radii.diff(), true_radii.diff()
        return torch.div((radii - true_radii).abs(), true_radii.clamp(min=1e-30))


def labelled_extents(sets: Sequence[Points], figure: Figure) -> tuple[Tensor, Tensor, Tensor]:
    """The sets' points, with the centres and radii that the C++ solver gives."""
    extents = [enclose(points, figure, 1e-4) for points in sets]
    columns = (sets, [e.center for e in extents], [e.radii for e in extents])
    points, centers, radii = (torch.tensor(np.array(x), dtype=torch.float32) for x in columns)
    return points, centers, radii


def train_extent_net(
    sets: Sequence[Points], figure: Figure, processor: KernelNet, steps: int = 12_000
) -> ExtentNet:
    """Trains the encoder and the decoder around a `KernelNet` for five dimensions."""
    if processor.settings["dimension"] != LATENT or np.shape(sets[0])[1:] != (2,):
        raise ValueError(f"the sets must be planar, and the processor for {LATENT} dimensions")
    points, centers, radii = labelled_extents([x - x.mean(axis=0) for x in sets], figure)
    model = ExtentNet(figure, processor.settings["size"])
    model.processor.load_state_dict(processor.state_dict())

    def loss() -> Tensor:
        batch, motions = torch.randint(len(points), (16,)), random_motions(16, 2)
        found_centers, found_radii = model(points[batch] @ motions)
        misses = found_centers - (centers[batch, None] @ motions)[:, 0]
        outer = radii[batch].amax(-1)
        placing = (misses.norm(dim=-1) + (found_radii.amax(-1) - outer).abs()) / outer
        return torch.add(model.errors(found_radii, radii[batch]).mean(), placing.mean())

    fit(model, loss, steps, 3e-3)
    return model
