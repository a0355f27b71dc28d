# %% [markdown]
# ## Step 9. Read the files
#
# Now the way back. These files may come from another program, so assume no more than the contract
# says.
#
# **Example.** `load('{"#": 0, "##": 1}', "#version: 0.2\n# #\n")` is
# `({"#": 0, "##": 1}, [("#", "#")])`.
#
# **The contract.** `load(vocab_json, merges_txt)` takes the text of the two files and returns
# `(vocab, merges)`, as `train` does: a dict, and a list of tuples.
#
# - `vocab_json` is a JSON object, in any layout.
# - The first line of `merges_txt` is a header that starts with `#version:`. **Every other line is a
#   merge**, whatever it starts with.
# - Lines end with `"\n"`, but the last one may lack it.
# - Each call returns a new dict and a new list, which later calls leave alone.

# %%
import json  # noqa: F401


def load(vocab_json: str, merges_txt: str) -> tuple[dict[str, int], list[tuple[str, str]]]:
    """The vocabulary and the merges, from the text of vocab.json and of merges.txt."""
    raise NotImplementedError
