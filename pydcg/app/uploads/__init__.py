"""Getting the user's files from the browser."""
