# %%
from experiments import race

# %% [markdown]
# ### Experiment: the race
#
# The check above does not look at speed, but this does. Your `train_fast` races against itself on
# two corpora. Both have the same 20 common words, which get all the merges. One also has 36 rare
# numbers, and the other 1,296.
#
# **Predict.** The larger corpus takes longer to count. Does each merge take longer too?

# %%
race(num_merges=100)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# It should not. No merge touches the numbers, so they are paid for once, at the start, and the two
# lines climb side by side. Your `train` would pay for them again in every round. If the lines
# spread apart, read your loop again: something in it still goes through all the pieces.
#
# </details>
