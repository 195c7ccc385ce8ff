"""The finder and the face network. Plain 3x3 convolutions are what OpenCV runs fastest."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks import CROP, FINDER_MAPS, FLAWS, GEOMETRY, KINDS, LEAST_SPREAD

CPU_HAS_BFLOAT = torch.cpu._is_avx512_bf16_supported()


def normalised(pictures: Tensor) -> Tensor:
    """As `vision.networks.Network` does it."""
    planes = pictures.to(torch.float32, copy=True, memory_format=torch.channels_last)
    planes -= planes.mean((1, 2, 3), keepdim=True)
    return planes.div_(planes.square().mean((1, 2, 3), keepdim=True).sqrt() + LEAST_SPREAD)


class Layer(nn.Sequential):
    """A convolution, its batch norm and perhaps a ReLU."""

    def forward(self, planes: Tensor) -> Tensor:
        conv, norm, *rest = self
        if norm.training or torch.onnx.is_in_onnx_export():
            return super().forward(planes)
        # Fixed statistics fold into the weights, which saves a CPU two passes over the planes.
        gain = norm.weight * (norm.running_var + norm.eps).rsqrt()
        weight, bias = conv.weight * gain[:, None, None, None], norm.bias - gain * norm.running_mean
        planes = functional.conv2d(planes, weight, bias, conv.stride, conv.padding)
        return planes.relu_() if rest else planes


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> Layer:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return Layer(conv, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU(inplace=True))


def _doubled(planes: Tensor) -> Tensor:
    return functional.interpolate(planes, scale_factor=2.0)


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(_conv(width, width), _conv(width, width)[:2])

    def forward(self, planes: Tensor) -> Tensor:
        return functional.relu(planes + self.branch(planes))


class Model(nn.Module):
    """Takes pictures of 0 to 255. What is exported is `predict`, which takes them normalised."""

    outputs: tuple[str, ...]

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        halved = pictures.is_cuda or CPU_HAS_BFLOAT
        with torch.autocast(pictures.device.type, torch.bfloat16, halved, cache_enabled=False):
            return tuple(out.float() for out in self.predict(normalised(pictures)))

    def predict(self, planes: Tensor) -> tuple[Tensor, ...]:
        raise NotImplementedError


class FinderNet(Model):
    """A small feature pyramid, down to a 32nd of the picture's size and back up to an eighth."""

    outputs = ("maps",)

    def __init__(self) -> None:
        super().__init__()
        self.to_8 = nn.Sequential(_conv(3, 16, 4, 4), _conv(16, 16), _conv(16, 32, 2), Residual(32))
        self.to_16 = nn.Sequential(_conv(32, 56, 2), Residual(56))
        self.to_32 = nn.Sequential(
            _conv(56, 64, 2), Residual(64), Residual(64), _conv(64, 56, 1, 1)
        )
        self.up_16 = nn.Sequential(_conv(56, 48), _conv(48, 32, 1, 1))
        self.up_8 = _conv(32, 32)
        self.head = nn.Conv2d(32, 4 * len(FINDER_MAPS), 1)
        nn.init.constant_(self.head.bias[:4], -4)

    def predict(self, planes: Tensor) -> tuple[Tensor, ...]:
        eighth = self.to_8(planes)
        sixteenth = self.to_16(eighth)
        sixteenth = self.up_16(sixteenth + _doubled(self.to_32(sixteenth)))
        return (self.head(self.up_8(eighth + _doubled(sixteenth))),)


class FaceNet(Model):
    """Names the face in the middle of a crop and, by a branch of its own, marks its pips."""

    outputs = ("row", "pips")

    def __init__(self) -> None:
        super().__init__()
        self.to_4 = nn.Sequential(_conv(3, 16, 2, 4), _conv(16, 32, 2), Residual(32))
        self.to_8 = nn.Sequential(_conv(32, 64, 2), Residual(64), Residual(64))
        self.to_row = nn.Sequential(
            *(_conv(64, 96, 2), _conv(96, 96), _conv(96, 48, 1, 1), nn.Flatten()),
            *(nn.Linear(48 * (CROP // 16) ** 2, 128), nn.ReLU()),
        )
        self.head = nn.Linear(128, KINDS + len(GEOMETRY) + len(FLAWS))
        self.context = _conv(64, 32, 1, 1)
        self.to_pips = _conv(32, 16)
        self.pip_head = nn.Conv2d(16, 4, 1)
        nn.init.constant_(self.pip_head.bias, -4)

    def predict(self, planes: Tensor) -> tuple[Tensor, ...]:
        quarter = self.to_4(planes)
        eighth = self.to_8(quarter)
        pips = self.pip_head(self.to_pips(quarter + _doubled(self.context(eighth))))
        return self.head(self.to_row(eighth)), pips
