# %%
from experiments import plot_lengths, show_cuts, show_ties
from opening import SEQUEL, STORY

# %% [markdown]
# ## What your tokenizer can teach you
#
# There is no more code to write. What follows are the choices and the oddities that come with
# every BPE tokenizer, the largest included.
#
# ### Experiment: do ties matter?
#
# The contract of `train` made a fuss about ties: if several pairs share the highest count, the one
# that comes first in the text wins. Is that a rare case?
#
# **Predict.** Of the first 100 merges, how many are decided by a tie: 5, 25 or 75?

# %%
show_ties(STORY, vocab_size=356)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Most of them. Counts soon fall to small numbers, and small numbers collide. Under another rule,
# another token in each row would have got that id. Tied pairs shorten the text about equally, so no
# rule is better, and well-known libraries use different ones. But a model works only with the very
# ids that it was trained on, so the rule has to be fixed.
#
# </details>

# %% [markdown]
# ### Experiment: how large a vocabulary?
#
# **Predict.** Sketch the length of the encoded story as the vocabulary grows: a straight line, or a
# curve? Then sketch the sequel, which `train` never sees.

# %%
plot_lengths(STORY, vocab_size=496, sample=SEQUEL)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The first merges save the most. Later the story keeps shrinking while the sequel levels off: the
# tokenizer is learning less about English and memorising more of this story. Each of those tokens
# would cost a model parameters, and be too rare to learn much about. More training text moves that
# point to the right. GPT-2 has 50,257 tokens, and many newer models have 100,000 or more.
#
# </details>

# %% [markdown]
# ### Experiment: four quirks
#
# A model gets the ids and nothing else. Keep that in mind as you read each row.
#
# **Predict.**
#
# 1. **Spelling.** Do the ids of `report` show that it has two `r`s? Do `Report` and `REPORT` share
#    any id with it?
# 2. **Digits.** Are four-digit numbers all cut in the same way?
# 3. **Spaces.** Does a space before or after a word change the word's own ids?
# 4. **Languages.** The English, German and Greek rows say the same thing. How many times as many
#    tokens will the Greek need as the English?

# %%
show_cuts(
    STORY,
    vocab_size=356,
    samples={
        "Spelling": ["report", "Report", "REPORT", "reprot"],
        "Digits": ["1912", "1913", "1921", "2191"],
        "Spaces": ["the light", " the light", "the light ", "the  light"],
        "Languages": ["the night was long", "die Nacht war lang", "η νύχτα ήταν μακριά"],
    },
)

# %% [markdown]
# <details><summary>What to notice</summary>
#
# 1. **Spelling.** A common word is one id, and nothing in that number says which letters it holds.
#    A model has to learn each token's spelling as a separate fact, which is one reason why it can
#    fail to count letters or to write a word backwards. A capital or a typo gives other ids
#    altogether.
# 2. **Digits.** Numbers are cut by how often they appeared, not by place value. Imagine learning to
#    add when the columns never line up. Many newer tokenizers cut digits singly or in threes.
# 3. **Spaces.** The space gets merged into its neighbours, so the same word has different ids in
#    different places. This is why a stray space at the end of a prompt can change the answer.
# 4. **Languages.** The Greek needs over four times as many tokens: 35, against 8 for the English.
#    What the training text lacks falls back to bytes, two or three for each character in many
#    scripts. The same sentence then takes longer, costs more, and fills more of the context.
#
# </details>

# %% [markdown]
# ## Where BPE falls short
#
# - **It knows frequency, not meaning.** It finds `ing` because that is common, and will as readily
#   cut through the middle of a stem.
# - **It is greedy.** Each merge looks best at the time and is never undone. Nothing promises the
#   best vocabulary, or the shortest cut of a text.
# - **It is frozen.** The model is trained on these ids, so the tokenizer's bias towards its own
#   training text lasts as long as the model does.
# - **It can leave tokens untrained.** A string that was common in the tokenizer's text but rare in
#   the model's gets an id that the model has hardly met, and can make it behave strangely.
#
# It is used all the same, because it is simple and fast, loses nothing, and has no unknown words.
# Production tokenizers add three things to yours: a split into words before merging, special tokens
# such as `<|endoftext|>`, and training that updates its counts instead of starting over each round.
#
# **Test yourself.** A friend sends you a tokenizer's vocabulary, every id with its bytes, but not
# its merges. Which could you still write: `encode`, `decode`, both or neither?
#
# <details><summary>The answer</summary>
#
# `decode`, which needs only the bytes of each id. For `encode` you need to know which pairs merge,
# and in what order. Rising ids hint at the order, but the vocabulary does not state whether `the`
# is `th` and `e` or `t` and `he`: you would first have to work the merges out again.
#
# </details>
