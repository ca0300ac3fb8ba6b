"""The public functions: blocking wrappers that expose none of the internal types."""
