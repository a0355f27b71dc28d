# %% [markdown]
# ## What the mean hides
#
# A gardener on the hill looks only at the week's mean temperature,
# $\bar{t} = \frac{1}{n} \sum_{i=1}^{n} t_i$. What could go wrong? Say what they should look at
# instead.

# %% [markdown]
# *Write two or three sentences here.*
