"""Checks the crates whose folders are given as arguments."""

import sys
from pathlib import Path

from .rules import check_crate


def main(folders: list[str]) -> int:
    status = 0
    for folder in folders:
        problems = check_crate(Path(folder))
        for problem in problems:
            print(f"error: {problem}\n", file=sys.stderr)
        if problems:
            status = 1
        else:
            print(f"{folder}: imports run one way")
    return status


sys.exit(main(sys.argv[1:]))
