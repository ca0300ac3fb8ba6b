"""A regular package, or the `tests` that spylls installs by mistake would hide this one."""
