"""Builds the ray tracer beside this file, for the GPU or the CPU, and calls it on tensors."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

from torch import Tensor

from training.reader import records

_CHANNELS = 5
# Most of -ffast-math, which itself would change the rounding of the whole process.
_FAST_MATHS = (
    "-fno-math-errno -ffinite-math-only -fno-signed-zeros -fno-trapping-math "
    "-fassociative-math -freciprocal-math"
)


class Tracer:
    """Renders scenes, which are rows of floats laid out as `records.SCENE`."""

    def __init__(self, textures: Tensor, photos: Tensor) -> None:
        self._pictures = textures, photos
        if textures.is_cuda:
            compiler = "nvcc -x cu -arch=native --use_fast_math -Xcompiler -fPIC"
        else:
            compiler = "c++ -fopenmp -march=native -fPIC " + _FAST_MATHS
        source = Path(__file__).with_name("tracer.cpp")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "records.h").write_text(records.as_header())
            library = Path(folder, "tracer.so")
            options = ["-O3", "-std=c++17", "-shared", "-I", folder, "-o", str(library)]
            subprocess.run([*compiler.split(), *options, str(source)], check=True)
            self._library = ctypes.CDLL(str(library))

    def render(self, scenes: Tensor, windows: Tensor, size: int) -> Tensor:
        """For each window: linear blue, green and red, where a hand is, and its subject's pips."""
        out = scenes.new_empty(len(windows), _CHANNELS, size, size)
        self._call("render", scenes, windows.contiguous(), len(windows), size, *self._pictures, out)
        return out.nan_to_num_(0, 0, 0)

    def survey(self, scenes: Tensor) -> dict[str, Tensor]:
        """Each field of `records.SIGHTING`, by scene and solid."""
        names = records.SIGHTING.names or ()
        out = scenes.new_empty(len(scenes), records.MOST_SOLIDS, len(names))
        self._call("survey", scenes, len(scenes), out)
        return dict(zip(names, out.unbind(-1), strict=True))

    def _call(self, name: str, *arguments: Tensor | int) -> None:
        words = [a if isinstance(a, int) else a.data_ptr() for a in arguments]
        if error := self._library[name](*map(ctypes.c_void_p, words)):
            raise RuntimeError(f"the ray tracer failed with CUDA error {error}")
