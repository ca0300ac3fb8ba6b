import sys

from bigram_gui.ui.launch import main

sys.exit(main())
