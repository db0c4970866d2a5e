"""The plots of the companion methods: prediction, braking and estimation."""
