# %% [markdown]
# ## Read the data
#
# The file `temperatures.csv` starts like this:
#
# ```
# day,place,celsius
# 1,coast,4.5
# 1,hill,-1.5
# ```
#
# Write `read_temperatures(place)`, which returns that place's temperatures as a list of floats, in
# the order of the file. For a place that is not in the file, the list is empty.


# %%
def read_temperatures(place: str) -> list[float]:
    """The temperatures at `place`, from temperatures.csv."""
    raise NotImplementedError
