"""SOAP (Vyas et al. 2024): Adam along the axes of each layer's gradients. It needs far fewer steps than Adam, which
is what lets these networks be trained on a processor."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, SQUARES_KEPT = 0.9, 0.98
STEPS_BETWEEN_AXES = 20
LARGEST_SIDE = 600  # a longer side of a layer keeps its own axes
LEAST_SIDE, LARGEST_INPUT = 12, 1000  # a layer with fewer or more inputs gets plain Adam


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Any], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is not None:
                    direction = _direction(weights.grad.reshape(len(weights), -1), self.state[weights])
                    weights.sub_(direction.view(weights.shape), alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    if not state:
        state |= {"step": 0, "mean": torch.zeros_like(gradient), "squares": torch.zeros_like(gradient)}
        for side, length in zip(("left", "right"), gradient.shape, strict=True):
            if LEAST_SIDE <= length <= LARGEST_SIDE and LEAST_SIDE <= gradient.shape[1] <= LARGEST_INPUT:
                state[f"{side} spread"] = torch.zeros(length, length)
    if state["step"] % 2 == 0:
        for side, rows in (("left", gradient), ("right", gradient.T)):
            if f"{side} spread" in state:
                state[f"{side} spread"].addmm_(rows, rows.T, beta=0.95, alpha=0.05)
    if state["step"] % STEPS_BETWEEN_AXES == 0 or state["step"] in (2, 4, 8):
        _renew_axes(state)
    state["step"] += 1
    turned = _onto_axes(gradient, state)
    state["mean"].lerp_(turned, 1 - MOMENTUM)
    state["squares"].mul_(SQUARES_KEPT).addcmul_(turned, turned, value=1 - SQUARES_KEPT)
    unbiasing = (1 - SQUARES_KEPT ** state["step"]) ** 0.5 / (1 - MOMENTUM ** state["step"])
    return _off_axes((state["mean"] / state["squares"].sqrt().add_(1e-12)).mul_(unbiasing).clamp_(-3, 3), state)


def _renew_axes(state: dict[str, Any]) -> None:
    """The first are exact; later ones take one step of power iteration, which keeps each axis in its place."""
    mean = _off_axes(state["mean"], state)
    for dimension, side in enumerate(("left", "right")):
        if (spread := state.get(f"{side} spread")) is None:
            continue
        spread = spread / spread.trace().clamp(min=1e-30) + 1e-7 * torch.eye(len(spread))
        if side not in state:
            state[side] = torch.linalg.eigh(spread.double())[1].flip(1).float()
            continue
        stretched = spread @ state[side]
        order = (state[side] * stretched).sum(0).argsort(descending=True)
        state["squares"] = state["squares"].index_select(dimension, order)
        state[side] = torch.linalg.qr(stretched[:, order])[0]
    state["mean"] = _onto_axes(mean, state)


def _onto_axes(values: Tensor, state: dict[str, Any]) -> Tensor:
    values = state["left"].T @ values if "left" in state else values
    return values @ state["right"] if "right" in state else values


def _off_axes(values: Tensor, state: dict[str, Any]) -> Tensor:
    values = state["left"] @ values if "left" in state else values
    return values @ state["right"].T if "right" in state else values
