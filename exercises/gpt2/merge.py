# %% [markdown]
# ## Step 4. Merge a pair
#
# Training and encoding share one small step. Since tokens are now strings, a merged token needs no
# new name: it is its two halves, joined.
#
# **Example.** `merge(["Ġ", "t", "h", "Ġt", "h"], ("t", "h"))` is `["Ġ", "th", "Ġt", "h"]`. The
# second `h` stays, because the token before it is `Ġt`, not `t`.
#
# **The contract.** `merge(tokens, pair)` returns a new list.
#
# - Wherever the two tokens of `pair` stand side by side, they are joined, from left to right:
#   `["a", "a", "a"]` becomes `["aa", "a"]`.
# - All other tokens stay, in order. `tokens` may be empty, and is itself left unchanged.
# - Each call returns a list of its own, even if there is nothing to merge: never `tokens` itself,
#   nor a list that a later call changes.


# %%
def merge(tokens: list[str], pair: tuple[str, str]) -> list[str]:
    """A new list with `pair` joined, left to right: a|a|a and ("a", "a") give aa|a."""
    raise NotImplementedError
