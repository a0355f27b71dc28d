# %%
from experiments import compare_weights
from opening import CORPUS

# %% [markdown]
# ### Experiment: does frequency matter?
#
# From here on, the experiments run on *your* functions. This one counts the pairs of the corpus
# twice: with the real frequencies, and as if each word occurred only once.
#
# **Predict.** Only one word of the thirty holds `t` `h`. Will that pair be among the leaders?

# %%
compare_weights(CORPUS)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Only with the real frequencies, because that one word is `the`. That is what we want: a merge
# should shorten the *text* as much as possible, not the dictionary.
#
# </details>
