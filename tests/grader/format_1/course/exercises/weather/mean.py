# %% [markdown]
# ## Take the mean
#
# Write `mean(values)`, which returns the sum of the values divided by their number. An empty list
# has no mean, so raise a `ValueError` for it.


# %%
def mean(values: list[float]) -> float:
    """The mean of `values`: [1.0, 2.0] gives 1.5."""
    raise NotImplementedError
