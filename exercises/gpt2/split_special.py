# %% [markdown]
# ## Step 3. Special tokens
#
# A model also needs signals that are not text. GPT-2 has one, `<|endoftext|>`, which stands between
# documents; chat models have more, to mark who is speaking. Such a *special token* is not learned.
# It is given an id of its own, and must always come out as that one id.
#
# Pre-tokenization would tear it into `<|`, `endoftext` and `|>`. So the special tokens are cut out
# of the text before anything else happens.
#
# **Example.**
#
# ```
# >>> split_special("Bye.<|endoftext|> Hi", ["<|endoftext|>"])
# ['Bye.', '<|endoftext|>', ' Hi']
# ```
#
# **The contract.** `split_special(text, special_tokens)` returns a list of parts that join up to
# `text`. Each is a special token, or the whole stretch of text before, between or after them.
#
# - No part is empty, so an empty text has no parts.
# - A special token is any string but the empty one, and matches only itself. There may be none.
# - Search from the left. If several special tokens start at the same place, the longest wins,
#   however they are listed. Go on searching after its end.
# - Each call returns a new list, which later calls leave alone.
#
# <details><summary>Stuck? A nudge</summary>
#
# `text.startswith(token, i)` looks at one position. If you prefer `re`, read what `re.escape` is
# for, and what `re.split` does when its pattern has a group.
#
# </details>


# %%
def split_special(text: str, special_tokens: list[str]) -> list[str]:
    """`text`, cut around its special tokens: "a<s>b", ["<s>"] gives ["a", "<s>", "b"]."""
    raise NotImplementedError
