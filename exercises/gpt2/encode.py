# %% [markdown]
# ## Step 6. Encode
#
# Encoding puts your steps in a row. A merge's place in the list is called its *rank*, and lower
# ranks go first, just as they did in training.
#
# **Example.** With the tokenizer of step 5, encoding `"ban an<s>"`:
#
# | stage | result |
# | :-- | :-- |
# | cut out the special tokens | `"ban an"`, `<s>` |
# | pre-tokenize the rest | `"ban"`, `" an"`, `<s>` |
# | spell each piece in symbols | `b a n`, `Ġ a n`, `<s>` |
# | merge within each piece | `ban`, `Ġan`, `<s>` |
# | look up the ids | `[258, 259, 0]` |
#
# **The contract.** `encode(text, vocab, merges, special_tokens)` returns a list of ids, by those
# five stages. An empty text gives `[]`.
#
# - Within a piece, the merges apply in the order of the list. This is not the same as taking the
#   longest token that fits.
# - Each merge makes a new token, out of symbols and the tokens of earlier merges.
# - `vocab` holds the special tokens, the merged tokens and each symbol that this text needs. It may
#   hold no more than that, and may be numbered in any way: an id is not a rank.
# - Each call returns a new list, which later calls leave alone. The arguments are left unchanged.
#
# <details><summary>Stuck? A nudge</summary>
#
# Trying every merge on every piece is right, and will do. But GPT-2 has 50,000 merges, and a piece
# has only a few pairs. It is far quicker to ask which of those has the lowest rank, merge it, and
# ask again.
#
# </details>

# %%
from alphabet import to_symbols  # noqa: F401
from merge import merge  # noqa: F401
from pretokenize import pretokenize  # noqa: F401
from split_special import split_special  # noqa: F401


def encode(
    text: str, vocab: dict[str, int], merges: list[tuple[str, str]], special_tokens: list[str]
) -> list[int]:
    """The ids of `text`: special tokens whole, and the rest merged piece by piece."""
    raise NotImplementedError
