"""What the verbs share: turning a caller's source into cycles, trips or a TPM."""
