# %% [markdown]
# Warm days cancel cold ones, so $\bar{t} > 0$ does not rule out frost. One frosty day can kill a
# plant, so the gardener should look at $\min_i t_i$.
