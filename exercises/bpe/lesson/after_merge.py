# %%
from experiments import show_one_merge
from opening import STORY

# %% [markdown]
# ### Experiment: a merge changes the counts
#
# **Predict.** If you merge `t` and `h` in the story, what happens to the count of the pair `h` `e`?
# Does it stay the same, fall a little, or fall a lot?

# %%
show_one_merge(STORY, "th")

# %% [markdown]
# <details><summary>What to notice</summary>
#
# It falls a lot: from 88 to 24, and right off the chart, because most `h`s are now inside `th`. In
# its place stands a pair that did not exist before: `th` `e`. This is how tokens grow longer than
# two bytes, and it is why you cannot count once and take the top hundred pairs.
#
# </details>
