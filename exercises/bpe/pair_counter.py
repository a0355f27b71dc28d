# %% [markdown]
# ## Step 1. Count the pairs
#
# BPE grows its vocabulary by gluing neighbours together, so it first has to know which neighbours
# are common. Slide a window two ids wide along the sequence, one position at a time, and tally
# what you see.
#
# **Example.** In `[1, 1, 1, 2]` the window stops three times:
#
# ```
# [1  1] 1  2      (1, 1)
#  1 [1  1] 2      (1, 1) again
#  1  1 [1  2]     (1, 2)
# ```
#
# So `count_pairs([1, 1, 1, 2])` is `{(1, 1): 2, (1, 2): 1}`.
#
# **The contract.** `count_pairs(ids)` returns a dict from each adjacent pair, as a tuple, to the
# number of times that it occurs.
#
# - Overlapping occurrences all count, as in the example.
# - An id is any whole number from 0 up. Order within a pair matters: `(1, 2)` is not `(2, 1)`.
# - A pair that does not occur is not in the dict. Fewer than two ids give `{}`.
# - Each call starts from nothing and returns a new dict, which later calls leave alone. The list
#   `ids` is left unchanged.
#
# <details><summary>Stuck? A nudge</summary>
#
# What does `list(zip("abcd", "bcd"))` give? And `counts.get(key, 0)` reads a count that may not
# be there yet.
#
# </details>


# %%
def count_pairs(ids: list[int]) -> dict[tuple[int, int], int]:
    """How often each adjacent pair occurs: [1, 1, 1, 2] gives {(1, 1): 2, (1, 2): 1}."""
    raise NotImplementedError
