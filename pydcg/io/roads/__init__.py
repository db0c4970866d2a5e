"""Roads from tables by distance, planned tracks and logged drives."""
