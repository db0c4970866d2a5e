"""From a TPM to cycles: the walk, the samplers, validation and the speed trace."""
