"""The logs that the user has added, and the fit on them."""
