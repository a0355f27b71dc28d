# %% [markdown]
# ## Step 1. Split the words
#
# Learning starts with each word in the smallest pieces there are: its characters. We call a piece
# a *symbol*, and hold a word as a tuple of symbols, because a tuple can be the key of a dict.
#
# One more symbol goes at the end of each word: the marker `"</w>"`. It lets the `er` that ends
# `lower` become a different symbol from the `er` that starts `error`. And when all the pieces of a
# sentence are strung together, it shows where the spaces belong.
#
# **Example.** `initialise({"low": 5, "a": 2})` is
#
# ```python
# {("l", "o", "w", "</w>"): 5, ("a", "</w>"): 2}
# ```
#
# From here on, `frequencies` always means a dict like the first, and `words` a dict like the
# second.
#
# **The contract.** `initialise(frequencies)` returns a dict from each word's symbols to its
# frequency.
#
# - The symbols are the word's characters, exactly as they are, and then `"</w>"`. The marker is
#   *one* symbol, although it is written with four characters.
# - The words stay in the order in which they were given. That order will decide ties.
# - Each call returns a new dict, which later calls leave alone. `frequencies` is left unchanged.
# - `frequencies` may be empty. In every step you may assume that a frequency is at least 1, and
#   that a word is not empty and holds neither white space nor `</w>`.
#
# <details><summary>Stuck? A nudge</summary>
#
# `list("low")` is a list of characters, and `tuple(...)` turns a list into a tuple. A dict keeps
# its keys in the order in which you add them.
#
# </details>


# %%
def initialise(frequencies: dict[str, int]) -> dict[tuple[str, ...], int]:
    """Each word as a tuple of symbols: {"low": 5} gives {("l", "o", "w", "</w>"): 5}."""
    raise NotImplementedError
