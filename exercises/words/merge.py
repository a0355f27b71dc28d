# %% [markdown]
# ## Step 3. Merge a pair
#
# To *merge* a pair is to join its two symbols into one, in every word. Walk along a word from the
# left. Where the pair starts, write the joined symbol and step over both halves. Anywhere else,
# copy one symbol and move on.
#
# **Example.** Merging `("s", "t")`:
#
# | before | after | |
# | :-- | :-- | :-- |
# | `s` `t` `a` `r` `t` `</w>` | `st` `a` `r` `t` `</w>` | the second `t` has no `s` before it |
# | `l` `o` `w` `</w>` | `l` `o` `w` `</w>` | the pair is not there |
# | `b` `es` `t` `</w>` | `b` `es` `t` `</w>` | this `s` is part of `es`, and no longer a symbol |
#
# So `merge({("s", "t", "y", "</w>"): 4}, ("s", "t"))` is `{("st", "y", "</w>"): 4}`.
#
# **The contract.** `merge(words, pair)` returns a new dict.
#
# - Every occurrence of `pair` is joined, from left to right: merging `("a", "a")` in `a` `a` `a`
#   gives `aa` `a`.
# - Both halves must match whole symbols. `e` `st` is not the pair `("es", "t")`.
# - Every word stays, with its frequency and **in its place in the order**, changed or not.
# - The dict `words` itself is left unchanged. It may be empty. As always, each word ends with the
#   marker, alone or as the end of its last symbol.
# - Each call returns a dict of its own, even if there is nothing to merge: never `words` itself,
#   nor a dict that a later call changes.
#
# <details><summary>Stuck? A nudge</summary>
#
# First write a helper that merges the pair in *one* tuple. It moves on by one position or by two,
# so use a `while` loop, and take care that the last symbol is neither lost nor doubled.
#
# </details>


# %%
def merge(words: dict[tuple[str, ...], int], pair: tuple[str, str]) -> dict[tuple[str, ...], int]:
    """A new dict with `pair` joined in every word: ("l", "o", "w") becomes ("lo", "w")."""
    raise NotImplementedError
