# %% [markdown]
# ## Step 5. Segment any word
#
# Learning is over, and a word arrives that may never have been seen. To *segment* it, treat it
# just as the training words were treated: split it, then repeat every merge in turn. Nothing is
# counted any more.
#
# **Example.** `lowest` was not among the paper's words. With their first five merges:
#
# | merge | symbols |
# | :-- | :-- |
# | | `l` `o` `w` `e` `s` `t` `</w>` |
# | `("e", "s")` | `l` `o` `w` `es` `t` `</w>` |
# | `("es", "t")` | `l` `o` `w` `est` `</w>` |
# | `("est", "</w>")` | `l` `o` `w` `est</w>` |
# | `("l", "o")` | `lo` `w` `est</w>` |
# | `("lo", "w")` | `low` `est</w>` |
#
# **The contract.** `segment(word, merges)` returns the word's symbols as a list.
#
# - Start from the characters of `word` and the marker. Any character may occur, seen before or not.
# - Apply the merges **in the order of the list**, each to the whole word, as in step 3. A merge
#   whose pair is not there changes nothing.
# - The marker stays in the result, alone or as the end of the last symbol.
# - `merges` may be empty. As in a list from `learn`, each half of a pair is a character, the marker
#   or the result of an earlier merge, and no two merges spell the same.
# - Each call returns a new list, which later calls leave alone. `merges` is left unchanged.
#
# <details><summary>Stuck? A nudge</summary>
#
# One word with any frequency is a table too, only a very small one. Which of your functions could
# you give it to?
#
# </details>

# %%
from initialise import initialise  # noqa: F401
from merge import merge  # noqa: F401


def segment(word: str, merges: list[tuple[str, str]]) -> list[str]:
    """The symbols of `word` after each merge in turn: "no", [("n", "o")] gives ["no", "</w>"]."""
    raise NotImplementedError
