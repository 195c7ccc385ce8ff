"""The table as it is heard: the catalogue's spoken words, and chimes."""
