"""The page, and the server that `tenk phones` and `tenk play` give it from. See docs/phones.md."""
