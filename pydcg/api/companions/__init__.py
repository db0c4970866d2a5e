"""The verbs of the companion methods: prediction, braking and estimation."""
