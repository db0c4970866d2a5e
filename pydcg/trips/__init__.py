"""The data types: trips, vehicles, roads and days of driving."""
