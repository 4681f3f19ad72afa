"""Tells old comments from new, and keeps the count. Knows nothing of git or the environment."""
