"""From a log's raw samples to trips, and the account of that."""
