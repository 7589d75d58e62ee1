"""The eye model's network, and how it learns."""

import math
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_model import (
    CLOSING,
    HIDDEN,
    IRIS_DEG,
    IRIS_UNIT_DEG,
    OUTPUTS,
    SEALED,
    SHUT,
    SQUEEZE,
    UNSURE,
    network_input,
)
from winkcam.vision.faces.eye_patch import HEIGHT, WIDTH

_LAYERS = ((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2))
"""Each convolution's channels and stride."""
_SUMMARY = 128
_STEPS = 30_000
_FILMS_PER_STEP = 40
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.05
_READABLE_CONTRAST = (0.45, 0.7)
"""From unreadable to readable: how much of the difference between a shut and an open eye the network finds."""


def _network() -> Any:
    layers: list[Any] = []
    channels = 2
    for wider, stride in _LAYERS:
        kernel = 3 if layers else 5
        convolution = nn.Conv2d(channels, wider, kernel, stride, kernel // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(wider), nn.ReLU(True)]
        channels = wider
    stride = math.prod(stride for _, stride in _LAYERS)
    summary = nn.Linear(channels * math.ceil(HEIGHT / stride) * math.ceil(WIDTH / stride), _SUMMARY)
    return nn.Sequential(
        *layers, nn.Flatten(), nn.Dropout(0.05), summary, nn.ReLU(True), nn.Linear(_SUMMARY, len(OUTPUTS))
    )


def _unreadable(output: Any, truth: Any) -> Any:
    """For each film, how far the network fails to tell its opening shut eye from the open one."""
    read, true = (each[..., [SHUT, CLOSING]].mean(dim=2) for each in (output.detach().sigmoid(), truth))
    contrast = (read[:, :1] - read[:, 1:2]) / (true[:, :1] - true[:, 1:2]).clamp(min=0.2)
    low, high = _READABLE_CONTRAST
    is_fair = truth[:, :2, HIDDEN].amax(dim=1, keepdim=True) < 0.5  # A passing hand says nothing of the view.
    return ((high - contrast) / (high - low)).clamp(0, 1) * is_fair


def _loss(output: Any, truth: Any) -> Any:
    """Both are (film, pair, `OUTPUTS`)."""

    def cross_entropy(column: int, true: Any) -> Any:
        return functional.binary_cross_entropy_with_logits(output[..., column], true, reduction="none")

    shut, hidden, closing, squeeze, sealed = (
        cross_entropy(each, truth[..., each]) for each in (SHUT, HIDDEN, CLOSING, SQUEEZE, SEALED)
    )
    unsure = cross_entropy(UNSURE, torch.maximum(truth[..., UNSURE], _unreadable(output, truth)))
    true_iris = truth[..., IRIS_DEG] / IRIS_UNIT_DEG
    iris = (output[..., IRIS_DEG] - true_iris.nan_to_num()).abs() * true_iris.isfinite() * (1 - truth[..., SHUT])
    alone = (1 - truth[..., HIDDEN]) * (0.7 * shut + 0.4 * sealed + 0.7 * iris) + 0.5 * hidden
    return (alone + (1 - truth[..., UNSURE]) * (closing + 0.2 * squeeze) + 0.3 * unsure).mean()


def train_eye_model(pairs: Array, truth: Array, weights: Path) -> None:
    """Train on films of pairs, as `filmed_pairs` gives them, and write the network as ONNX."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # They are slow, and decayed weights are full of them.
    device = "cuda" if torch.cuda.is_available() else "cpu"
    all_pairs, all_truth = torch.from_numpy(pairs).to(device), torch.from_numpy(truth).to(device)
    network = _network().to(device, memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, total_steps=_STEPS, pct_start=0.08)
    for step in (progress := tqdm(range(_STEPS), "Training", unit="step", mininterval=20)):
        picks = torch.randint(len(pairs), (_FILMS_PER_STEP,), device=device)
        inputs = network_input(all_pairs[picks].flatten(0, 1).float()).to(memory_format=torch.channels_last)
        with torch.autocast(device, torch.bfloat16):
            output = network(inputs)
        optimiser.zero_grad()
        (loss := _loss(output.float().unflatten(0, (len(picks), -1)), all_truth[picks])).backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            progress.set_postfix(loss=loss.item(), refresh=False)
    names = {"input_names": ["pairs"], "output_names": ["readings"], "dynamic_axes": {"pairs": {0: "eyes"}}}
    example = (torch.zeros(2, 2, HEIGHT, WIDTH),)
    torch.onnx.export(network.cpu().eval(), example, str(weights), opset_version=13, dynamo=False, **names)
