"""Import this, and the real picamera2 serves /frames/*.jpg through libcamera's virtual pipeline.

Only what needs a Pi is replaced: the DMA buffers, the sensor's raw modes and the DRM preview.
"""

import mmap
import os
import sys
from contextlib import nullcontext
from unittest.mock import MagicMock

SIZE = (1280, 960)

os.environ["LIBCAMERA_LOG_LEVELS"] = "*:FATAL"  # it complains of every buffer that is no dma-buf
for name in ("kms", "pidng", "pidng.camdefs", "pidng.core"):
    sys.modules[name] = MagicMock()

import libcamera  # noqa: E402
import picamera2.picamera2  # noqa: E402
from picamera2.allocators.allocator import Allocator  # noqa: E402


class MemfdAllocator(Allocator):
    def __init__(self):
        self._memory, self._buffers = {}, {}

    def sync(self, _allocator, buffer, _write):
        return _Mapping(self._memory[buffer])

    def allocate(self, streams, _use_case):
        for stream in streams:
            self._buffers[stream.stream] = [
                self._buffer(stream) for _ in range(stream.buffer_count)
            ]

    def buffers(self, stream):
        return self._buffers[stream]

    def _buffer(self, stream):
        plane = libcamera.FrameBuffer.Plane()
        plane.fd = descriptor = os.memfd_create("frame")
        plane.offset, plane.length = 0, stream.frame_size
        os.ftruncate(descriptor, stream.frame_size)
        buffer = libcamera.FrameBuffer([plane])
        self._memory[buffer] = mmap.mmap(descriptor, stream.frame_size)
        os.close(descriptor)
        return buffer


class _Mapping(nullcontext):
    def __exit__(self, *_exception):
        pass

    def get_buffer(self):
        return self.enter_result


picamera2.picamera2.DmaAllocator = MemfdAllocator
picamera2.Picamera2._get_raw_modes = lambda _self: [{"format": "NV12", "size": SIZE}]
