# %% [markdown]
# ## Step 2. Pre-tokenization
#
# Left to itself, BPE learns `dog.`, `dog!` and `dog?` as three tokens, and wastes its vocabulary on
# them. So GPT-2 first cuts the text into *pieces*, roughly words, and never merges across a cut.
# It cuts with this pattern, in which `\p{L}` is any letter and `\p{N}` any number:
#
# ```
# 's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
# ```
#
# Python's `re` has no `\p`, and its `\w`, `\d` and `\s` all mean something slightly different. What
# you have instead is `unicodedata.category(character)`, which gives two letters, such as `"Ll"`
# for a lower-case letter or `"Nd"` for a decimal digit. The first of the two is all you need.
#
# **The contract.** `pretokenize(text)` returns a list of pieces that join up to `text`. An empty
# text has no pieces. Each call returns a new list, which later calls leave alone. Each character is
# of one of four kinds:
#
# - a *letter*, if its category starts with `L`;
# - a *number*, if its category starts with `N`;
# - *whitespace*, if its category starts with `Z` or it is one of `"\t\n\v\f\r\x85"` (beware:
#   `str.isspace()` also accepts `"\x1c"` to `"\x1f"`, which are not whitespace here);
# - *other*: all the rest, such as punctuation, `_` and emoji.
#
# Start at the left. The first of these rules that fits gives the next piece, and you go on after
# it. A *run* is as many characters of one kind as there are in a row.
#
# 1. A contraction: exactly `'s`, `'t`, `'re`, `'ve`, `'m`, `'ll` or `'d`, whatever follows it.
# 2. A run of letters, of numbers or of other characters, with one plain space (`" "`) before it
#    if there is one.
# 3. A run of whitespace. If it has two or more characters and the text goes on after it, leave
#    its last character for the next piece.
#
# **Example.** Note the two spaces before the number.
#
# ```
# pretokenize("We'll pay  90p!?\nOK")
# ```
#
# | piece | rule |
# | :-- | :-- |
# | `"We"` | 2: letters |
# | `"'ll"` | 1 |
# | `" pay"` | 2: a space and letters |
# | `" "` | 3: two spaces, less the last |
# | `" 90"` | 2: that space and numbers |
# | `"p"` | 2: letters |
# | `"!?"` | 2: other characters |
# | `"\n"` | 3: only a plain space can join a word |
# | `"OK"` | 2: letters |
#
# <details><summary>Stuck? A nudge</summary>
#
# Write a helper that names a character's kind, and another that finds where a run ends. Then a
# `while` loop can try the three rules in turn. Or, if you like patterns: how could you make the
# text simple enough for `re` without changing where it is cut?
#
# </details>

# %%
import unicodedata  # noqa: F401


def pretokenize(text: str) -> list[str]:
    """The pieces that no merge may cross: "I'm 42!" gives ["I", "'m", " 42", "!"]."""
    raise NotImplementedError
