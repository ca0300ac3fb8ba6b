"""The window around the tabs: menus, documents, jobs and recovery."""
