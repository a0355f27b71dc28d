# %% [markdown]
# ## Answer a question
#
# On how many days was it below 0 °C on the hill? Replace `None` with a whole number. The check
# looks only at the form of your answer.

# %%
frosty_days: int | None = None
