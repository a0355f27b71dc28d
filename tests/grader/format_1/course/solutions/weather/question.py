frosty_days = 3
