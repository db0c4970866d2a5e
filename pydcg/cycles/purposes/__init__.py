"""What each purpose asks of a cycle. `plan.py` then makes it."""
