"""Makes the reader's two networks: `python -m vision.training --help`. Not installed."""
