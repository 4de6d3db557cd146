"""Runs the `hotelplatform` command, and turns an expected failure into one line."""

import gc
import io
import os
import sys

from django.core.management import execute_from_command_line
from django.db import OperationalError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hotelplatform.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is UTF-8, whatever the locale.
    # By default, the collector would search every module and every chunk's results many times over.
    gc.set_threshold(50_000)
    try:
        execute_from_command_line(["hotelplatform", *sys.argv[1:]])
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {str(error).splitlines()[0]}")
    except BrokenPipeError:  # The reader of stdout, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    finally:
        # Taking torch and a tokenizer apart would only delay the exit. A frozen cycle keeps them.
        everything = gc.get_objects()
        everything.append(everything)
        gc.freeze()


if __name__ == "__main__":
    main()
