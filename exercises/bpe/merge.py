# %% [markdown]
# ## Step 2. Merge a pair
#
# To *merge* a pair is to replace it, wherever it occurs, with one new id. Walk along the sequence
# from the left. Where the pair starts, write the new id and step over both halves. Anywhere else,
# copy one id and move on.
#
# **Example.** Merging `(1, 1)` into `9` in `[1, 1, 1, 2, 1, 1]`:
#
# ```
# [1  1] 1  2  1  1      the pair: write 9
#  1  1 [1] 2  1  1      followed by 2, so not the pair: copy 1
#  1  1  1 [2] 1  1      copy 2
#  1  1  1  2 [1  1]     the pair: write 9
# ```
#
# So `merge([1, 1, 1, 2, 1, 1], (1, 1), 9)` is `[9, 1, 2, 9]`. The pair is *counted* three times
# in this sequence but *merged* only twice, because an id can be used up only once.
#
# **The contract.** `merge(ids, pair, new_id)` returns a new list.
#
# - Every occurrence of `pair` is replaced, from left to right: `[1, 1, 1]` becomes `[9, 1]`,
#   not `[1, 9]`.
# - All other ids stay, in order. `ids` may be empty, and the pair may not occur at all.
# - The list `ids` itself is left unchanged. Each call returns a list of its own, even if there is
#   nothing to merge: never `ids` itself, nor a list that a later call changes.
#
# <details><summary>Stuck? A nudge</summary>
#
# You move on by one position or by two, so a `while` loop with an index suits this better than a
# `for` loop. Take care at the last id: it has no right-hand neighbour, but must not get lost.
#
# </details>


# %%
def merge(ids: list[int], pair: tuple[int, int], new_id: int) -> list[int]:
    """A new list with `pair` replaced, left to right: [1, 1, 1], (1, 1), 9 gives [9, 1]."""
    raise NotImplementedError
