# %% [markdown]
# ## Step 10. A fast trainer
#
# Your `train` reads every piece again for every merge. With 50,000 merges and millions of different
# pieces, that would take days. Yet a merge changes only the pieces that hold its pair, and after
# the first few rounds those are very few. So count once, and from then on *correct* the counts.
#
# **Example.** The pieces are `abc`, 4 times; `ab`, twice; and `bc`, once. Beside each pair's count,
# keep an index of the pieces that hold it. The first merge is `a b`, and the index says that only
# `abc` and `ab` need a visit:
#
# | pair | count | held by | visiting `abc` | visiting `ab` | new count |
# | :-- | :-- | :-- | :-- | :-- | :-- |
# | `a b` | 6 | `abc`, `ab` | less 4 | less 2 | 0 |
# | `b c` | 5 | `abc`, `bc` | less 4 | | 1 |
# | `ab c` | | | plus 4 | | 4 |
#
# The index must learn that `abc` now holds `ab c`. In the end,
# `train_fast({"abc": 4, "ab": 2, "bc": 1}, 3)` is `[("a", "b"), ("ab", "c"), ("b", "c")]`.
#
# **The contract.** `train_fast(piece_counts, num_merges)` returns a list of `num_merges` merges, or
# fewer if no pair is left.
#
# - `piece_counts` maps each piece, already spelled in symbols, to how often it occurs. It may be
#   empty, but no piece is.
# - Each call returns a new list, which later calls leave alone. `piece_counts` is left unchanged.
# - The merges are those that `train` would learn. So in a tie the smallest ids win: symbols come in
#   the order of their characters, and after them the merged tokens, in the order they were made.
# - **Most of the points are for speed.** A hidden test asks for hundreds of merges from thousands
#   of pieces, and allows you 20 times the CPU time of the instructor's solution on the same
#   machine. That is plenty, if each merge visits only the pieces that hold its pair. It is far too
#   little to go through every piece for every merge, even just to look for the pair.
# - You may search all the counts for the best pair in each round. A heap (`heapq`) is faster still,
#   but is not needed.
# - You may call your `merge`. Since this step is timed, though, the grader cannot lend you a right
#   one if yours is wrong.
#
# <details><summary>Stuck? A nudge</summary>
#
# Working out which neighbours change is tricky in a piece like `aaaa` or `abab`. It is safer to
# take all of a piece's pairs out of the counts, merge the piece, and put all of its pairs back.
# Mind the pairs whose count has fallen to 0, and do not change a set while you loop over it.
#
# </details>

# %%
from merge import merge  # noqa: F401


def train_fast(piece_counts: dict[str, int], num_merges: int) -> list[tuple[str, str]]:
    """The merges that `train` would learn from these pieces, without ever recounting."""
    raise NotImplementedError
