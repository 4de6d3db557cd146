"""Writes each sheet of a workbook as CSV: workbook.py FILE FOLDER MEMORY BYTES

It is a program of its own, under a memory cap. A sheet is held as a full rectangle, so one stray
cell in a far corner can ask for gigabytes, and a failed allocation aborts the process.
"""

import csv
import datetime as dt
import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

EXACT_BELOW = 1e15  # A spreadsheet keeps 15 digits.
TOO_LARGE, HAS_PASSWORD, DAMAGED = 3, 4, 5  # The exit codes.


def as_text(value: object) -> str:
    """Write a typed cell as text that leaves no doubt about its value."""
    if isinstance(value, dt.date):
        return value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if abs(value) >= EXACT_BELOW:
        return f"{value:.14E}"
    text = repr(value).removesuffix(".0")
    return text + "0" * (text[-4:-3] == ".")  # As 1.125, it could have a mark between thousands.


def write_sheets(file: Path, folder: Path, room: int) -> list[str]:
    workbook = CalamineWorkbook.from_path(file)
    written: list[str] = []
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.start is None:
            continue
        with (folder / str(len(written))).open("w", encoding="utf-8", newline="") as out:
            writer = csv.writer(out)
            for row in sheet.iter_rows():
                room -= writer.writerow(map(as_text, row))
                if room < 0:
                    raise MemoryError
        written.append(about.name)
    return written


def main(file: str, folder: str, memory: str, room: str) -> int:
    with suppress(ValueError):  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        print(json.dumps(write_sheets(Path(file), Path(folder), int(room))))
        return 0
    except MemoryError:
        return TOO_LARGE
    except PasswordError:
        return HAS_PASSWORD
    except BaseException as error:  # A panic in the library is no Exception.
        print(str(error).partition("\n")[0][:100], end="")
        return DAMAGED


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
