"""The search that `tune` makes: which models to try, in what order, and which of them wins."""
