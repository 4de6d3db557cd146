"""Draws sheets of clauses to label by labels/GUIDE.md, checks the answers and collects them."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from mlcore.sentiment.build.labelling.codes import LabellingError
from mlcore.sentiment.build.labelling.collecting import collect
from mlcore.sentiment.build.labelling.sheets import read_answer
from mlcore.sentiment.build.labelling.stored import read_hard_cases
from mlcore.sentiment.build.marks import OWN_LABELS


def main(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
    if given.command == "check":
        return max([_check(file) for file in given.files])
    try:
        report = _draw(given) if given.command == "draw" else collect(given.folder, given.labels)
        for line in report:
            print(line)
    except (LabellingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    drawing = commands.add_parser("draw", help="write the test, validation and training sheets")
    drawing.add_argument("data", type=Path)
    drawing.add_argument(
        "--uncertain",
        type=int,
        metavar="CLAUSES",
        help="instead add training sheets, chosen by a model of the labels collected so far",
    )
    collecting = commands.add_parser("collect", help="store the answers and draw the disputes")
    for command in (drawing, collecting):
        command.add_argument("folder", type=Path, help="a working folder outside the repository")
        command.add_argument("--labels", type=Path, default=OWN_LABELS)
    checking = commands.add_parser("check", help="check answers (.txt) or hard cases (.tsv)")
    checking.add_argument("files", type=Path, nargs="+")
    return parser


def _draw(given: argparse.Namespace) -> Iterator[str]:
    # Only drawing needs scikit-learn, which is slow to import.
    from mlcore.sentiment.build.labelling.drawing import draw_first_round, draw_next_round

    if given.uncertain is None:
        return draw_first_round(given.data, given.folder)
    return draw_next_round(given.data, given.folder, given.labels, given.uncertain)


def _check(file: Path) -> int:
    try:
        lines = read_hard_cases(file) if file.suffix == ".tsv" else read_answer(file)
    except (LabellingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"{file.name}: {len(lines)} lines, no faults")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
