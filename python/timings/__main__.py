"""Times every subcommand, GTP, the page's requests and the Python calls, and prints the tables of
docs/performance.md. It needs the package `kado`, and an idle machine.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from . import calls, commands, gtp, page
from .workshop import Workshop

TABLES = {
    "Subcommand": commands.cases,
    "GTP": gtp.cases,
    "The page's request": page.cases,
    "Python": calls.cases,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m timings", description=__doc__)
    parser.add_argument("--program", default="kado", help="default: the kado on the PATH")
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows or tables so named")
    parser.add_argument("--seed", type=int, default=1, help="another gives other games")
    options = parser.parse_args()
    program = shutil.which(options.program)
    if program is None:
        parser.error(f"there is no program {options.program}")
    with tempfile.TemporaryDirectory() as folder:
        shop = Workshop(program, Path(folder), options.seed)
        for title, cases in TABLES.items():
            print(f"\n| {title} | Inputs | Small | Large |\n|---|---|---:|---:|")
            for case in cases(shop):
                if options.only in f"{title} {case.name}":
                    print(case.row(), flush=True)


if __name__ == "__main__":
    main()
