"""What a repository's past says about its debt: the facts on the HTML page, and the backtest."""
