"""Makes the reader's two networks: `python -m training.reader --help`. Not installed."""
