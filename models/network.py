"""The network, and how it learns. This is the only module that needs PyTorch."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_model import HIDDEN, IRIS_UNIT_DEG, IRIS_YAW_DEG, SHUT, network_input
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH

# Each convolution's channels and stride.
_LAYERS = ((16, 2), (24, 1), (40, 2), (48, 1), (64, 2), (64, 1))
_SUMMARY = 96


def _network() -> Any:
    layers, channels = [], 1
    for width, stride in _LAYERS:
        kernel = 5 if channels == 1 else 3
        layers += [
            nn.Conv2d(channels, width, kernel, stride, kernel // 2, bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(True),
        ]
        channels = width
    cells = (PATCH_HEIGHT // 8) * (PATCH_WIDTH // 8)
    head = [
        nn.Flatten(),
        nn.Dropout(0.15),
        nn.Linear(channels * cells, _SUMMARY),
        nn.ReLU(True),
        nn.Linear(_SUMMARY, 3),
    ]
    return nn.Sequential(*layers, *head)


def _loss(output: Any, truth: Any) -> Any:
    seen = 1 - truth[:, HIDDEN]
    error = (output[:, SHUT].sigmoid() - truth[:, SHUT]).abs()
    shut = functional.binary_cross_entropy_with_logits(output[:, SHUT], truth[:, SHUT], reduction="none")
    # An eye that the network gets badly wrong was hidden too, by darkness or blur: so it learns to say when it guesses.
    unreadable = torch.maximum(truth[:, HIDDEN], ((error.detach() - 0.3) / 0.15).clamp(0, 1))
    hidden = functional.binary_cross_entropy_with_logits(output[:, HIDDEN], unreadable)
    iris = (output[:, IRIS_YAW_DEG] - truth[:, IRIS_YAW_DEG].nan_to_num() / IRIS_UNIT_DEG).abs()
    iris = iris * truth[:, IRIS_YAW_DEG].isfinite()
    return (seen * (shut + 0.25 * (1 - truth[:, SHUT]) * iris)).mean() + 0.5 * hidden


def train(batches: Iterator[tuple[Array, Array]], steps: int, weights: Path) -> None:
    """Learns from `steps` batches of patches and their truth, and writes the weights as ONNX."""
    torch.manual_seed(0)
    network = _network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    # Faster on a processor that has these instructions, and far slower on one that has not.
    in_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    for _ in tqdm(range(steps), "Training", unit="step", mininterval=5):
        patches, truth = next(batches)
        levelled, _ = network_input(patches)
        with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
            output = network(torch.from_numpy(levelled).to(memory_format=torch.channels_last))
        optimiser.zero_grad()
        _loss(output.float(), torch.from_numpy(truth)).backward()
        optimiser.step()
        schedule.step()
    example = (torch.zeros(2, 1, PATCH_HEIGHT, PATCH_WIDTH),)
    names = {"input_names": ["patches"], "output_names": ["readings"], "dynamic_axes": {"patches": {0: "eyes"}}}
    torch.onnx.export(network.eval(), example, str(weights), opset_version=13, dynamo=False, **names)
