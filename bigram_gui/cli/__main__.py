import sys

from bigram_gui.cli.main import main

sys.exit(main())
