"""What the drivers raise, whichever library failed underneath. The text is one line."""


class DeviceError(Exception):
    """A device is missing or has stopped working."""


class ButtonError(DeviceError):
    """The buttons' pins cannot be opened."""


class CameraError(DeviceError):
    """The camera gave no fresh picture."""


class DisplayError(DeviceError):
    """The OLED does not answer."""


class SpeakerError(DeviceError):
    """Nothing could be said or played."""
