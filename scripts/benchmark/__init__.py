"""Every figure of docs/benchmarks.md, each beside its baseline, in one run."""
