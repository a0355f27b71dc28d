# %% [markdown]
# ## Step 4. Encode
#
# Encoding turns any text into ids, including text that training never saw. It learns nothing new,
# and how often a pair occurs in this text plays no part. It does to the new text just what
# training did to the old one: the same merges, in the same order.
#
# **Example.** Training on `aaa` gives `{(97, 97): 256, (256, 97): 257}`, so 256 is `aa` and 257 is
# `aaa`. Now encode `aaaa`:
#
# | | ids | tokens |
# | :-- | :-- | :-- |
# | the bytes | `97 97 97 97` | `a` `a` `a` `a` |
# | after the merge `(97, 97)` | `256 256` | `aa` `aa` |
# | after the merge `(256, 97)`, which finds nothing | `256 256` | `aa` `aa` |
#
# The answer is `[256, 256]`. It is tempting to take the longest token that fits, which would give
# `aaa` `a`. That is a different tokenizer: in BPE the earlier merge gets there first.
#
# **The contract.** `encode(text, merges)` returns a list of ids.
#
# - Start from the UTF-8 bytes of `text`. An empty text gives `[]`.
# - Merges apply in the order in which they were learned, each one everywhere in the sequence, from
#   left to right.
# - `merges` is a table such as `train` returns: its ids rise in the dict's order, and each pair is
#   made of bytes or earlier ids. It may be empty, or written by hand with ids that skip numbers.
#   Use the table that is passed in, not a global one, and leave it unchanged.
# - Each call returns a new list, which later calls leave alone.
#
# <details><summary>Stuck? A nudge</summary>
#
# You have already written the hard part, in step 2. `merges.items()` gives the table's rows in the
# order in which they were added.
#
# </details>

# %%
from merge import merge  # noqa: F401
from pair_counter import count_pairs  # noqa: F401


def encode(text: str, merges: dict[tuple[int, int], int]) -> list[int]:
    """The ids of `text`: "aaa", {(97, 97): 256} gives [256, 97]."""
    raise NotImplementedError
