"""The labelling page and the study's: static files, the routes behind them, and their guards."""
