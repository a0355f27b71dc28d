# %% [markdown]
# ## Step 5. Decode
#
# Every id stands for a string of bytes. An id below 256 is that one byte. Any other is the bytes
# of its pair's left half followed by those of its right half, and each half may be a merge too.
#
# There are two catches. A token can end in the middle of a character: `é` is the two bytes 195
# and 169, and neither means anything alone. And a language model can produce ids in any order, so
# the bytes may not be valid UTF-8 at all.
#
# **Example.** Decode `[257, 169]` with the table `{(99, 97): 256, (256, 195): 257}`:
#
# | id | expands to | bytes |
# | :-- | :-- | :-- |
# | 257 | 256 and 195, and 256 in turn to 99 and 97 | `99 97 195` |
# | 169 | itself | `169` |
#
# Joined, the bytes `99 97 195 169` spell `caé`. Decoding `[257]` alone gives `ca�`: the mark `�`
# (U+FFFD) stands in for the broken character.
#
# **The contract.** `decode(ids, merges)` returns a string.
#
# - Join the bytes of all the ids first, then turn them into text once, as UTF-8.
# - Invalid bytes raise no error and are not dropped: they become `�`, just as
#   `.decode("utf-8", errors="replace")` has it.
# - `ids` is any list of bytes and ids from `merges`. An empty list gives `""`.
# - `merges` is a table such as `train` returns: here its ids count up from 256, with no gaps. Use
#   the one passed in, and leave it unchanged.
#
# <details><summary>Stuck? A nudge</summary>
#
# Work out the bytes of every id before you look at `ids`. If you go through the table in order,
# both halves of a pair are known by the time that you reach it. Mind the brackets: `bytes([97])`
# is `b"a"`, but `bytes(97)` is 97 zeros.
#
# </details>


# %%
def decode(ids: list[int], merges: dict[tuple[int, int], int]) -> str:
    """The text that `ids` spell: [256, 97], {(97, 97): 256} gives "aaa"."""
    raise NotImplementedError
