"""The Data tab: the project's lists."""
