# %% [markdown]
# ## Step 5. Train
#
# Training still merges the most frequent pair, again and again. But pieces make it cheaper: a text
# of a million words has far fewer different pieces. Keep each of them once, with its count, and
# let each of its pairs count that many times.
#
# The result has two parts. The *vocabulary* gives each token its id, and the *merges* list the
# merged pairs in order. The rules below are those of Hugging Face's `BpeTrainer`, so you will learn
# exactly what it learns. (GPT-2's own files differ in one detail: its special token comes last.)
#
# **Example.** `train(["an an", "ban"], 260, ["<s>"])`. The pieces are `an`, `Ġan` and `ban`. The
# special token has id 0 and the alphabet 1 to 256, which leaves room for three tokens.
#
# | pieces | pair counts | merged | id |
# | :-- | :-- | :-- | :-- |
# | `a n`, `Ġ a n`, `b a n` | `a n` 3, `Ġ a` 1, `b a` 1 | `a n` | 257 |
# | `an`, `Ġ an`, `b an` | `Ġ an` 1, `b an` 1 | `b an`, as `b` has id 66 and `Ġ` 221 | 258 |
# | `an`, `Ġ an`, `ban` | `Ġ an` 1 | `Ġ an` | 259 |
#
# The merges are `[("a", "n"), ("b", "an"), ("Ġ", "an")]`.
#
# **The contract.** `train(texts, vocab_size, special_tokens)` returns `(vocab, merges)`: a dict
# from token to id, and a list of pairs, each a tuple of two tokens.
#
# - Ids count from 0. First come the special tokens, as listed. Then come **all 256 symbols**,
#   sorted as characters (`!` is first), whether or not the texts use them. Then the merged tokens.
# - Pre-tokenize each text by itself, and spell each piece's UTF-8 bytes in symbols. The texts are
#   separate documents already, so do not look for special tokens in them.
# - Each round merges the most frequent pair within pieces, even if it occurs only once. Overlaps
#   count: `aaa` holds the pair `a a` twice.
# - **A tie goes to the pair with the smallest left id, and then the smallest right id.**
# - A token that is in the vocabulary already, because it is also a special token, keeps its id.
#   Its merge is still recorded.
# - Stop when the vocabulary has `vocab_size` entries, or no pair is left. `vocab_size` always has
#   room for the special tokens and the alphabet.
# - Each call returns a new dict and a new list, which later calls leave alone.
#
# <details><summary>Stuck? A nudge</summary>
#
# Split the work into helpers: the starting vocabulary, the counted pieces, the counted pairs.
# Tuples compare item by item, so one key can say "highest count, then smallest ids". Recount in
# every round for now: speed comes in the last step.
#
# </details>

# %%
from alphabet import to_symbols  # noqa: F401
from merge import merge  # noqa: F401
from pretokenize import pretokenize  # noqa: F401


def train(
    texts: list[str], vocab_size: int, special_tokens: list[str]
) -> tuple[dict[str, int], list[tuple[str, str]]]:
    """The vocabulary and the merges that Hugging Face's BpeTrainer learns from `texts`."""
    raise NotImplementedError
