# %%
from experiments import compare_orders, compare_with_longest_match, watch_training
from opening import SEQUEL, STORY

# %% [markdown]
# ### Experiment: training, one merge at a time
#
# Encoding the training text with only the first few merges takes you back to that moment of
# training. So you can now watch it in slow motion. Each row shows the sequence, with the newest
# token outlined, and the counts that decide the next merge.
#
# **Predict.** Which pair is merged first? After how many merges is `light` a single token?

# %%
watch_training("light, night, lighter, lightest", rounds=6)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# `i` `g` is merged first, and `light` is one token after four merges. It is not built from its
# first letter on. It grows out of `ight`, which it shares with `night` and which is therefore more
# frequent. Try `"aaabdaaabac"` too, and compare the rows with your work by hand.
#
# </details>

# %% [markdown]
# ### Experiment: the order is the tokenizer
#
# Here are three merges, applied by your `encode` in each of their six orders. The vocabulary is the
# same every time.
#
# **Predict.** In how many different ways will `there` be cut?

# %%
compare_orders("there", ["th", "he", "er"])

# %% [markdown]
# <details><summary>What to notice</summary>
#
# In two ways. The merges compete for letters: once `he` has taken the `h` and the `e`, neither `th`
# nor `er` can happen. So a vocabulary alone does not say how to cut a text, and that is why a BPE
# tokenizer is saved with its merges in order. The last row ignores the order and always takes the
# longest token that fits. Here it happens to agree with some orders. Does it in general?
#
# </details>

# %% [markdown]
# **Predict.** With the merges learned from the story, will longest match cut the sequel just as
# BPE does? If not, is either of them wrong?

# %%
compare_with_longest_match(STORY, vocab_size=356, sample=SEQUEL)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# They agree on most of the text, which makes this bug hard to spot. Both cuts spell the same text,
# so decoding would not reveal it either. But a model has only ever seen the ids that BPE gives. To
# the model, the other cut is an odd spelling that it has had no practice in reading.
#
# </details>
