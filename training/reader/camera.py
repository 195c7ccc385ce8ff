"""What a camera does to light: exposure, blur, noise, its tone curve and JPEG."""

import math

import torch
from torch import Tensor
from torch.nn import functional

_BRIGHTNESS = (0.114, 0.587, 0.299)


class Draws:
    """One random number for each picture of a batch."""

    def __init__(self, pictures: Tensor) -> None:
        self._shape, self._device = (len(pictures), 1, 1, 1), pictures.device

    def uniform(self, low: float = 0, high: float = 1) -> Tensor:
        return low + (high - low) * torch.rand(self._shape, device=self._device)

    def scale(self, low: float, high: float) -> Tensor:
        return self.uniform(math.log(low), math.log(high)).exp()

    def happens(self, probability: float) -> Tensor:
        return self.uniform() < probability


def metered(light: Tensor) -> Tensor:
    """The gain that a camera might choose for each whole scene."""
    draws = Draws(light)
    mean = light.mean((1, 2, 3), keepdim=True)
    peak = functional.avg_pool2d(light, 4).amax((1, 2, 3), keepdim=True)
    gain = torch.minimum(0.25 / (mean + 1e-4), draws.scale(0.8, 2.2) / (peak + 1e-4))
    return gain.clamp(0.5, 8) ** draws.uniform(0.6, 1)


def blur(light: Tensor, defocus: Tensor, shake: Tensor) -> Tensor:
    """Blurs by a disc of this radius and a streak of this length, in pixels, and adds a bloom."""
    draws = Draws(light)
    pad = max(8, light.shape[-1] // 16)
    padded = functional.pad(light, (pad,) * 4, mode="replicate")
    size = padded.shape[-1]
    down = torch.fft.fftfreq(size, device=light.device)[:, None]
    across = torch.fft.rfftfreq(size, device=light.device)
    radial = torch.hypot(down, across)
    phase = math.tau * radial * defocus
    disc = torch.sinc(0.265 * phase) * (-0.01 * phase**2).exp()  # Close to 2 J1(x) / x.
    response = torch.where(draws.happens(0.5), disc, (-(phase**2) / 8).exp())
    angle = draws.uniform(0, math.pi)
    response = response * torch.sinc(shake * (across * angle.cos() + down * angle.sin()))
    bloom = draws.uniform(0, 0.25) * draws.happens(0.3)
    response = response * (1 - bloom + bloom * (-((radial * draws.scale(8, 30)) ** 2)).exp())
    blurred = torch.fft.irfft2(torch.fft.rfft2(padded) * response, s=(size, size))
    return blurred[..., pad:-pad, pad:-pad].clamp(min=0)


def develop(light: Tensor, noisiness: float) -> Tensor:
    """From exposed light to values of 0 to 255."""
    draws = Draws(light)
    count, _, size, _ = light.shape
    gain = draws.scale(0.65, 1.4) * torch.where(draws.happens(0.12), draws.scale(0.03, 0.6), 1)
    cast = (light.new_empty(count, 3, 1, 1).normal_() * draws.scale(0.02, 0.35)).exp()
    uneven = light.new_empty(count, 1, 3, 3).normal_() * draws.scale(0.02, 0.3)
    uneven = functional.interpolate(uneven, size, mode="bilinear", align_corners=True).exp()
    light = light * (gain * cast) * uneven
    light = light + draws.scale(0.002, 0.06) * draws.happens(0.25) * gain  # Flare.
    shoulder = draws.uniform(0, 0.6) * draws.happens(0.5)
    value = (light * (1 + shoulder / 2) / (1 + shoulder * light)).clamp(1e-6, 1)
    value = value ** draws.uniform(0.38, 0.58)
    value = torch.lerp(value, value * value * (3 - 2 * value), draws.uniform(-0.2, 0.55))

    fine = torch.randn_like(value)
    coarse = functional.interpolate(fine[..., ::2, ::2], size, mode="bilinear")
    noise = torch.lerp(fine, 1.5 * coarse, draws.uniform())
    noise = torch.lerp(noise, noise[:, :1], draws.uniform())
    value = value + noise * draws.scale(0.002, noisiness) * gain.clamp(max=1) ** 0.25

    grey = _grey(value)
    saturation = draws.uniform(0.6, 1.35) * draws.happens(0.9)
    sharpening = draws.uniform(0, 1.6) * draws.happens(0.4)
    soft = functional.avg_pool2d(grey, 3, 1, 1, count_include_pad=False)
    value = grey + (value - grey) * saturation + sharpening * (grey - soft)
    return (255 * value).clamp(0, 255).round()


def _grey(pictures: Tensor) -> Tensor:
    blue, green, red = pictures.split(1, 1)
    return _BRIGHTNESS[0] * blue + _BRIGHTNESS[1] * green + _BRIGHTNESS[2] * red


def compress(pictures: Tensor) -> Tensor:
    """As JPEG does, at any quality: colour at half size, and coarse steps for fine detail."""
    strength = Draws(pictures).scale(0.03, 1.6)
    grey = _grey(pictures)
    tints = functional.avg_pool2d(pictures[:, ::2] - grey, 2)
    tints = _quantised(0.6 * tints, 1.5 * strength) / 0.6
    blue, red = functional.interpolate(tints, scale_factor=2, mode="bilinear").split(1, 1)
    green = -(_BRIGHTNESS[0] * blue + _BRIGHTNESS[2] * red) / _BRIGHTNESS[1]
    return (_quantised(grey, strength) + torch.cat([blue, green, red], 1)).clamp(0, 255).round()


def _quantised(planes: Tensor, strength: Tensor) -> Tensor:
    size = planes.shape[-1]
    index = torch.arange(8.0, device=planes.device)
    cosines = torch.cos(math.pi / 8 * index[:, None] * (index + 0.5)) / 2
    cosines[0] /= math.sqrt(2)
    basis = torch.kron(torch.eye(size // 8, device=planes.device), cosines)
    steps = (11 + 1.1 * (index[:, None] + index) ** 1.8).repeat(size // 8, size // 8) * strength
    return basis.T @ ((basis @ planes @ basis.T / steps).round() * steps) @ basis
