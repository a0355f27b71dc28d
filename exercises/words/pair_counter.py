# %% [markdown]
# ## Step 2. Count the pairs
#
# We want to know how often two symbols are neighbours *in the text*. The table lists each word only
# once, but a word of frequency 5 stands for five words of the text. So each pair in it counts five
# times.
#
# **Example.** For `{("n", "o", "</w>"): 5, ("n", "o", "n", "o", "</w>"): 2}`:
#
# | pair | in `no`, frequency 5 | in `nono`, frequency 2 | count |
# | :-- | :-- | :-- | :-- |
# | `("n", "o")` | once | twice | 1 · 5 + 2 · 2 = 9 |
# | `("o", "</w>")` | once | once | 1 · 5 + 1 · 2 = 7 |
# | `("o", "n")` | | once | 1 · 2 = 2 |
#
# **The contract.** `count_pairs(words)` returns a dict from each pair of neighbours, as a tuple, to
# its count.
#
# - Each place where a pair stands adds the frequency of its word. Places may overlap: `z` `z` `z`
#   holds the pair `("z", "z")` twice.
# - A symbol may have several characters, and the marker is a symbol like any other.
# - No pair reaches from one word into the next, so a word of one symbol has none.
# - Only pairs that occur are keys, in any order. With no pairs, the result is `{}`.
# - Each call returns a new dict, which later calls leave alone. `words` is left unchanged.
#
# <details><summary>Stuck? A nudge</summary>
#
# You need one loop over the words and, inside it, one over the positions in a word.
# `counts.get(pair, 0)` is the count so far, even for a pair that is new.
#
# </details>


# %%
def count_pairs(words: dict[tuple[str, ...], int]) -> dict[tuple[str, str], int]:
    """How often each pair of neighbours occurs: in a word of frequency 5, a pair counts 5."""
    raise NotImplementedError
