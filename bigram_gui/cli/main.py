"""The entry point: runs one command, and turns every way of ending into an exit status."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from bigram_gui.cli.arguments import build_parser
from bigram_gui.core.errors import BigramError


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # An exception, unlike the default sudden end, lets a half-written file be removed.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        args = build_parser().parse_args(argv)
        args.run(args)
        sys.stdout.flush()
    except BigramError as error:
        print(f"bigram: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes again as it exits, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0
