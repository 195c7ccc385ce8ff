"""Films play, and learns from the films how to follow dice. docs/tracking.md has the commands."""
