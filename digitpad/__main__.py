"""The `digitpad` command: the window, or with arguments the command line."""

import sys


def main() -> None:
    # Each front end is imported only when it is wanted: the command line must work without Qt.
    if len(sys.argv) > 1:
        from digitpad.cli.commands import main as run
    else:
        from digitpad.ui.launch import main as run
    run()


if __name__ == "__main__":
    main()
