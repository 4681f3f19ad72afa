"""Adapting the model to a team's own labels."""
