"""What the networks share: layers, frames and the training loop."""

import itertools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from .._listener import Listener


class Network(nn.Module):
    """A module that `load` can make again from the arguments in `settings`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.settings = settings


def perceptron(*widths: int) -> nn.Sequential:
    layers = [(nn.Linear(a, b), nn.ReLU()) for a, b in itertools.pairwise(widths)]
    return nn.Sequential(*list(itertools.chain(*layers))[:-1])


def random_motions(count: int, dimension: int) -> Tensor:
    """Orthogonal matrices, evenly distributed."""
    q, r = torch.linalg.qr(torch.randn(count, dimension, dimension))
    return torch.as_tensor(q * r.diagonal(dim1=-2, dim2=-1).sign()[:, None])


def whitening(centred: Tensor) -> Tensor:
    """L with L L^T the covariance of each set, a little widened so that flat sets have one too."""
    covariance = centred.mT.double() @ centred.double() / centred.shape[-2]
    trace = covariance.diagonal(dim1=-2, dim2=-1).sum(-1)[..., None, None]
    floor = (1e-10 * trace + 1e-60) * torch.eye(centred.shape[-1], device=centred.device)
    return torch.as_tensor(torch.linalg.cholesky(covariance + floor).to(centred.dtype))


def whitened(centred: Tensor, root: Tensor) -> Tensor:
    return torch.as_tensor(torch.linalg.solve_triangular(root.mT, centred, upper=True, left=False))


def fit(network: nn.Module, loss_of_batch: Callable[[], Tensor], steps: int, rate: float) -> None:
    """Adam at `rate`, which falls to 0 along a cosine. Leaves the network ready for use."""
    learning = [weights for weights in network.parameters() if weights.requires_grad]
    optimizer = torch.optim.Adam(learning, rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    network.train()
    with Listener(None, None) as listener:
        for step in range(steps):
            loss = loss_of_batch()
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(learning, 1)
            optimizer.step()
            schedule.step()
            if step % 50 == 0:
                listener.update("training", step / steps, f"loss {loss.item():.4f}")
    network.eval()
