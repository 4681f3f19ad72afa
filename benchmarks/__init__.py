"""Times fessup beside its peers. See docs/benchmarks.md."""
