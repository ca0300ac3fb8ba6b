"""Internal. The frozen Project, its edits and undo, and comparing and choosing models. No Qt."""
