"""The transition probability matrix (TPM): fitting it, and selecting its variables."""
