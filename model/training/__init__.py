"""Training and evaluation, which need the [train] extra."""
