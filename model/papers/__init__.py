"""Reruns the experiments of the two papers that the models come from."""
