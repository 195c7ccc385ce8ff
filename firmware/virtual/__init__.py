"""The virtual table: the real daemon on virtual devices, worked by a script or a browser."""
