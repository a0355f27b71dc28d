# %% [markdown]
# ## Step 4. Learn the merges
#
# Now put your three functions together. Split the words once. Then, round after round, count the
# pairs, write down the most frequent one, and merge it. What you keep is the list of merges.
#
# **Example.** `learn({"low": 5, "lower": 2, "newest": 6, "widest": 3}, 4)`:
#
# | round | highest count | pairs that have it, in the order seen | merged |
# | :-- | :-- | :-- | :-- |
# | 1 | 9 | `e s`, `s t`, `t </w>` | `("e", "s")` |
# | 2 | 9 | `es t`, `t </w>` | `("es", "t")` |
# | 3 | 9 | `est </w>` | `("est", "</w>")` |
# | 4 | 7 | `l o`, `o w` | `("l", "o")` |
#
# The result is the last column, as a list.
#
# **The contract.** `learn(frequencies, num_merges)` returns a list of pairs, in the order in which
# they were merged.
#
# - Each round merges the pair with the highest count, even if that is only 1.
# - **A tie goes to the pair that is seen first** when you read the current words in their order,
#   each from left to right.
# - There are `num_merges` rounds, which may be 0. When no pair is left, stop early and return the
#   merges so far.
# - Each call returns a new list, which later calls leave alone. `frequencies` is left unchanged.
#
# <details><summary>Stuck? A nudge</summary>
#
# Given several equally good items, `max(items, key=...)` returns the one that it meets first; given
# none, it raises an error. In what order does your `count_pairs` add its keys?
#
# </details>

# %%
from initialise import initialise  # noqa: F401
from merge import merge  # noqa: F401
from pair_counter import count_pairs  # noqa: F401


def learn(frequencies: dict[str, int], num_merges: int) -> list[tuple[str, str]]:
    """The merges, in the order learned: {"no": 1}, 2 gives [("n", "o"), ("no", "</w>")]."""
    raise NotImplementedError
