"""Pictures that know nothing of the workspace."""
