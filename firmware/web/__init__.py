"""The page for phones, and what the virtual table's page shares with it. See docs/phones.md."""
