"""Runs a script with only the bundle's modules. It is built for the bundle's test, not shipped."""

import sys
from pathlib import Path

from bigram_gui.core.children import serve_if_child

serve_if_child()
script = Path(sys.argv.pop(1))
sys.path.insert(0, str(script.parent))
exec(compile(script.read_bytes(), script, "exec"), {"__name__": "__main__"})
