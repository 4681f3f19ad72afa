"""The two models: their network, their weights, and how they are trained and run."""
