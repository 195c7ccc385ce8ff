"""The table as it is heard: words and chimes, made from events and the snapshot."""
