# %% [markdown]
# Two weather stations, one on the coast and one on a hill, each took a reading a day for a week.
# You will load their (made-up) readings and sum them up.
