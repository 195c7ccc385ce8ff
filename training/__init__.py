"""Makes the networks and the odds that the table uses. It is not in the wheel."""
