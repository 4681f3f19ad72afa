"""Everything between a change and its report."""

__version__ = "0.1.0"
