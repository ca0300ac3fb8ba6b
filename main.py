"""Opens Bigram Lab."""

import sys

from bigram_gui.ui.launch import main

if __name__ == "__main__":
    sys.exit(main())
