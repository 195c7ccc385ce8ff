"""The camera's loop, and `decide`, the one function that says what the dice mean."""
