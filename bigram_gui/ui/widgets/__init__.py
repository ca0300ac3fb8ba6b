"""Tables and controls that know nothing of the workspace."""
