"""One folder a tab. Tabs talk to the workspace, never to each other."""
