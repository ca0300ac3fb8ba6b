"""Opens the window with no import that the app lacks, and prints when its words were painted."""

import gc
import time

if __name__ == "__main__":
    gc.disable()  # as the launcher does
    from scripts.driving import open_window, pause

    with open_window() as window:
        while not window.data.words.columns:
            pause(1)
        window.repaint()
        print(time.time())
