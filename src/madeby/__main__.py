"""The entry point of the `madeby` command."""

import sys
from pathlib import Path


def main() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):
        # Loading Typer takes ten times as long as starting Python. A test keeps this copy true.
        print(Path(__file__).with_name("usage.txt").read_text(encoding="utf-8"), end="")
        return
    from madeby import cli

    cli.main()


if __name__ == "__main__":
    main()
