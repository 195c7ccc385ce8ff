"""The game and all that changes it. It knows no device and no wording."""
