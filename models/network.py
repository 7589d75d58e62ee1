"""The three networks, and how they learn. This is the only module that needs PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from samples.renderer.head.surface import Array
from winkcam.vision.faces import closing_model, eye_model
from winkcam.vision.faces.closing_model import CLOSING, SQUEEZE, UNSURE
from winkcam.vision.faces.eye_model import HIDDEN, IRIS_UNIT_DEG, IRIS_YAW_DEG, SHUT
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH
from winkcam.vision.signals.wink_judge import LAYERS

Batches = Iterator[tuple[Array, Array]]

# Each convolution's channels and stride.
_EYE_LAYERS = ((16, 2), (24, 1), (40, 2), (48, 1), (64, 2), (64, 1))
_CLOSING_LAYERS = ((16, 2), (32, 2), (40, 1), (64, 2), (64, 1))
_SUMMARY = 96
_JUDGE_WIDTHS = (24, 12)
_JUDGE_MEMBERS = 4
"""One small network is sure of itself on what it has never seen; several disagree there."""
_JUDGE_BATCH = 256
_JUDGE_NOISE = 0.05
"""Added to every input, so that the judge cannot lean on fine detail that only made-up films have."""


def _patch_network(widths: Sequence[tuple[int, int]], channels: int, height: int, width: int) -> Any:
    layers: list[Any] = []
    for wider, stride in widths:
        kernel = 3 if layers else 5
        layers += [
            nn.Conv2d(channels, wider, kernel, stride, kernel // 2, bias=False),
            nn.BatchNorm2d(wider),
            nn.ReLU(True),
        ]
        channels = wider
    head = [
        nn.Flatten(),
        nn.Dropout(0.15),
        nn.Linear(channels * (height // 8) * (width // 8), _SUMMARY),
        nn.ReLU(True),
        nn.Linear(_SUMMARY, 3),
    ]
    return nn.Sequential(*layers, *head).to(memory_format=torch.channels_last)


def _cross_entropy(output: Any, truth: Any) -> Any:
    return functional.binary_cross_entropy_with_logits(output, truth, reduction="none")


def _unreadable(output: Any, truth: Any, hidden: Any) -> Any:
    """An eye that the network gets badly wrong was hidden too, by dark or blur: so it learns to say when it guesses."""
    return torch.maximum(hidden, (((output.detach().sigmoid() - truth).abs() - 0.3) / 0.15).clamp(0, 1))


def _eye_loss(output: Any, truth: Any) -> Any:
    shut = _cross_entropy(output[:, SHUT], truth[:, SHUT])
    hidden = _cross_entropy(output[:, HIDDEN], _unreadable(output[:, SHUT], truth[:, SHUT], truth[:, HIDDEN]))
    iris = (output[:, IRIS_YAW_DEG] - truth[:, IRIS_YAW_DEG].nan_to_num() / IRIS_UNIT_DEG).abs()
    iris = iris * truth[:, IRIS_YAW_DEG].isfinite()
    return ((1 - truth[:, HIDDEN]) * (shut + 0.25 * (1 - truth[:, SHUT]) * iris) + 0.5 * hidden).mean()


def _closing_loss(output: Any, truth: Any) -> Any:
    closing, squeeze = (_cross_entropy(output[:, column], truth[:, column]) for column in (CLOSING, SQUEEZE))
    unsure = _cross_entropy(output[:, UNSURE], _unreadable(output[:, CLOSING], truth[:, CLOSING], truth[:, UNSURE]))
    return ((1 - truth[:, UNSURE]) * (closing + 0.4 * squeeze) + 0.4 * unsure).mean()


def _learn(
    network: Callable[[Any], Any],
    weights: Any,
    loss: Callable[[Any, Any], Any],
    batches: Batches,
    steps: int,
    rate: float = 4e-3,
    decay: float = 0.08,
) -> None:
    optimiser = torch.optim.AdamW(weights.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    # Faster on a processor that has these instructions, and far slower on one that has not.
    in_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    recent_loss = 0.0
    for step in (progress := tqdm(range(steps), "Training", unit="step", mininterval=20)):
        inputs, truth = map(torch.from_numpy, next(batches))
        with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
            output = network(inputs.to(memory_format=torch.channels_last) if inputs.ndim == 4 else inputs)
        optimiser.zero_grad()
        (error := loss(output.float(), truth)).backward()
        optimiser.step()
        schedule.step()
        recent_loss += (error.item() - recent_loss) / min(step + 1, 200)
        progress.set_postfix(loss=recent_loss, refresh=False)


def _export(network: Any, shape: tuple[int, ...], weights: Path) -> None:
    names = {"input_names": ["patches"], "output_names": ["readings"], "dynamic_axes": {"patches": {0: "eyes"}}}
    torch.onnx.export(network.eval(), (torch.zeros(2, *shape),), str(weights), opset_version=13, dynamo=False, **names)


def train_eye_model(batches: Batches, steps: int, weights: Path) -> None:
    torch.manual_seed(0)
    network = _patch_network(_EYE_LAYERS, *(shape := (1, PATCH_HEIGHT, PATCH_WIDTH)))
    _learn(
        network, network, _eye_loss, ((eye_model.network_input(patches)[0], truth) for patches, truth in batches), steps
    )
    _export(network, shape, weights)


def train_closing_model(batches: Batches, steps: int, weights: Path) -> None:
    torch.manual_seed(0)
    network = _patch_network(_CLOSING_LAYERS, *(shape := (2, closing_model.HEIGHT, closing_model.WIDTH)))
    _learn(
        network,
        network,
        _closing_loss,
        ((closing_model.network_input(pairs), truth) for pairs, truth in batches),
        steps,
    )
    _export(network, shape, weights)


def train_judge(marks: Array, truth: Array, steps: int, weights: Path) -> None:
    """The layers are those that `wink_judge.wink_probability` runs. Each member learns alone, from the same batches."""
    torch.manual_seed(0)
    rng, judge = np.random.default_rng(0), nn.ParameterDict()
    sizes = pairwise((marks.shape[1], *_JUDGE_WIDTHS, 1))
    for name, (inputs, outputs) in zip(LAYERS, sizes, strict=True):
        judge[f"{name}_weights"] = 2 * torch.randn(_JUDGE_MEMBERS, inputs, outputs) / inputs
        judge[f"{name}_biases"] = 0.3 * torch.randn(_JUDGE_MEMBERS, 1, outputs)

    def log_odds(values: Any) -> Any:
        for name in LAYERS:
            values = values @ judge[f"{name}_weights"].abs() + judge[f"{name}_biases"]
            values = values if name == LAYERS[-1] else values.tanh()
        return values[..., 0]

    def loss(output: Any, true: Any) -> Any:
        return _cross_entropy(output, true.expand_as(output)).mean()

    def batches() -> Batches:
        while True:
            batch = marks[picks := rng.integers(len(marks), size=_JUDGE_BATCH)]
            yield batch + (batch != 0) * (_JUDGE_NOISE * rng.standard_normal(batch.shape, np.float32)), truth[picks]

    _learn(log_odds, judge, loss, batches(), steps, rate=0.02, decay=0.01)
    learned = {name: (values.abs() if "weights" in name else values).detach().numpy() for name, values in judge.items()}
    np.savez(weights, **learned)
