"""PyTorch's side of `benches/run drm`: drm.py TABLE SEED trains a Deep Response Model and prints JSON.

The model and its settings are those of Kinoshita and Ueno's Table 1, which are thetabox's defaults. The clock covers
the epochs alone: not starting Python, reading the table or building the optimiser.
"""

import json
import sys
import time
from dataclasses import dataclass

import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

WIDTH = 50
EPOCHS = 300
LEARNING_RATE = 0.01
SURPRISE_WEIGHT = 0.1
LOW_SHARE, HIGH_SHARE = 0.2, 0.8


def weights(*shape: int) -> Tensor:
    """Normal with SD 1/√fan-in, where the first dimension is the fan-in."""
    return torch.randn(shape).div_(shape[0] ** 0.5).requires_grad_()


def biases(count: int) -> Tensor:
    return torch.zeros(count, requires_grad=True)


class Network:
    """One-hot → tanh → tanh → a scalar, for all examinees or all items at once."""

    def __init__(self, count: int) -> None:
        self.weights = [weights(count, WIDTH), weights(WIDTH, WIDTH), weights(WIDTH)]
        self.biases = [biases(WIDTH), biases(WIDTH), biases(1)]

    def __call__(self) -> Tensor:
        # The one-hot inputs together are the identity matrix, so the first product is its weights.
        first = (self.weights[0] + self.biases[0]).tanh_()
        second = torch.addmm(self.biases[1], first, self.weights[1]).tanh_()
        return second @ self.weights[2] + self.biases[2]


@dataclass
class Responses:
    """One element for each answer that was given."""

    examinee: Tensor
    item: Tensor
    right: Tensor

    def loss_weights(self) -> Tensor:
        """The paper's equation 16: more for a right answer where few are right, and a wrong one where most are."""
        weight = torch.ones_like(self.right)
        for owner in (self.examinee, self.item):
            share = (owner.bincount(self.right.double()) / owner.bincount())[owner]
            is_surprise = torch.where(
                self.right == 1, share <= LOW_SHARE, share >= HIGH_SHARE
            )
            weight += SURPRISE_WEIGHT * is_surprise
        return weight


def main(path: str, seed: int) -> None:
    table = torch.tensor(pd.read_csv(path, index_col=0).to_numpy("float32"))
    examinee, item = table.isfinite().nonzero().T.contiguous()
    responses = Responses(examinee, item, table[examinee, item])
    loss_weights = responses.loss_weights()

    torch.manual_seed(seed)
    abilities, difficulties = Network(table.shape[0]), Network(table.shape[1])
    output_weights, output_biases = weights(1, 2), biases(2)
    parameters = [output_weights, output_biases]
    for network in (abilities, difficulties):
        parameters += network.weights + network.biases
    optimiser = torch.optim.Adam(parameters, lr=LEARNING_RATE, fused=True)

    start = time.perf_counter()
    for _ in range(EPOCHS):
        # A two-way softmax is the logistic of the difference of its inputs. Applying the output layer
        # before the look-ups leaves one subtraction for each answer.
        slope, shift = output_weights[0].diff(), output_biases.diff()
        logits = (slope * abilities() + shift).gather(0, examinee)
        logits = logits - (slope * difficulties()).gather(0, item)
        loss = binary_cross_entropy_with_logits(
            logits, responses.right, loss_weights, reduction="sum"
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    seconds = time.perf_counter() - start

    # Training leaves the direction of the scale to chance.
    theta = abilities() * output_weights[0].diff().sign()
    standardised = ((theta - theta.mean()) / theta.std(correction=0)).tolist()
    print(
        json.dumps({"seconds": seconds, "loss": loss.item(), "abilities": standardised})
    )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
