"""The commands of the companion methods: prediction, braking and estimation."""
