# %% [markdown]
# ## Step 3. Train
#
# Training repeats your first two steps: count the pairs, merge the most frequent one into a new
# id, and count again. The counting must be redone, because a merge destroys some pairs and creates
# others. What you keep is not the shortened text but the table of merges. That table *is* the
# tokenizer.
#
# **Example.** `train("aaabdaaabac", 259)` has room for three merges. The bytes of `a`, `b`, `c`
# and `d` are 97, 98, 99 and 100.
#
# | current sequence | most frequent | new id |
# | :-- | :-- | :-- |
# | `97 97 97 98 100 97 97 97 98 97 99` | `(97, 97)`, 4 times | 256 |
# | `256 97 98 100 256 97 98 97 99` | `(256, 97)` and `(97, 98)`, twice each; the first wins | 257 |
# | `257 98 100 257 98 97 99` | `(257, 98)`, twice | 258 |
#
# The result is `{(97, 97): 256, (256, 97): 257, (257, 98): 258}`.
#
# **The contract.** `train(text, vocab_size)` returns a dict from each merged pair to its new id,
# in the order in which the merges were learned.
#
# - Start from the UTF-8 bytes of the whole text, `list(text.encode("utf-8"))`. Do not split,
#   strip or lower-case it: spaces and line breaks are bytes like any other.
# - `vocab_size` is at least 256 and includes the 256 bytes. New ids are 256, 257 and so on, up to
#   `vocab_size - 1`.
# - Each round merges the most frequent pair, even if it occurs only once.
# - **A tie goes to the pair that comes first in the current sequence**: of the tied pairs, the one
#   whose first occurrence is furthest to the left.
# - When no pair is left, stop early and return the merges so far. An empty text gives `{}`.
# - Each call starts from an empty table and returns a new dict, which later calls leave alone.
#
# <details><summary>Stuck? A nudge</summary>
#
# Given several equally good items, `max(items, key=...)` returns the one that it meets first; given
# none, it raises an error. A dict keeps its keys in the order in which they were first added. In
# what order does your `count_pairs` add them?
#
# </details>

# %%
from merge import merge  # noqa: F401
from pair_counter import count_pairs  # noqa: F401


def train(text: str, vocab_size: int) -> dict[tuple[int, int], int]:
    """The merges learned from `text`, in order: "aab", 257 gives {(97, 97): 256}."""
    raise NotImplementedError
