"""The entry point: runs one command, and turns every way of ending into an exit status."""

import errno
import io
import os
import signal
import sys
from collections.abc import Sequence

from bigram_gui.cli.arguments import build_parser
from bigram_gui.cli.options.project import refuse_saved_work_as_words
from bigram_gui.core.children import serve_if_child
from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.room import OUT_OF_MEMORY
from bigram_gui.files.overwriting import WouldLose

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def main(argv: Sequence[str] | None = None) -> int:
    serve_if_child()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The same bytes on every system, so that a checksum of them is the same too.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # An exception, unlike the default sudden end, lets a half-written file be removed.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        words = sys.argv[1:] if argv is None else argv
        args = build_parser(words[0] if words else "").parse_args(words)
        args.argv = list(words)
        refuse_saved_work_as_words(args)
        args.run(args)
        sys.stdout.flush()
    except WouldLose as error:
        print(f"bigram: {error} Choose another name, or give --replace.", file=sys.stderr)
        return 2
    except BigramError as error:
        print(f"bigram: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        print(f"bigram: {OUT_OF_MEMORY}", file=sys.stderr)
        return 2
    except OSError as error:
        if error.filename or not (_is_closed_pipe(error) or error.errno in _CANNOT_WRITE):
            raise
        # Python flushes again as it exits, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in _CANNOT_WRITE:
            print(f"bigram: The output is incomplete: {error.strerror}.", file=sys.stderr)
            return 2
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32"
    return error.errno == errno.EPIPE or (on_windows and error.errno == errno.EINVAL)
