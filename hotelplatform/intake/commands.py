"""What the commands that read a file share."""

from typing import Any

from django.core.management import CommandParser

from hotelplatform.commands import PlatformCommand
from hotelplatform.intake.dates import DATE_ORDERS
from hotelplatform.intake.report import Report
from hotelplatform.intake.table import Options, parse_columns


def add_file_options(parser: CommandParser) -> None:
    parser.add_argument("--encoding", help="overrule the detected encoding")
    parser.add_argument("--date-order", choices=DATE_ORDERS, help="of dates such as 3/4/2024")
    parser.add_argument("--scale", type=int, help="the highest possible rating")
    parser.add_argument("--column", action="append", default=[], metavar="FIELD=HEADER")


def file_options(given: dict[str, Any]) -> Options:
    columns = parse_columns(given["column"])
    return Options(columns, given["encoding"], given["date_order"], given["scale"])


def print_remarks(command: PlatformCommand, report: Report) -> None:
    for remark in [*report.notes, *report.problems]:
        command.say(str(remark))


def print_report(command: PlatformCommand, report: Report, as_json: bool) -> None:
    print_remarks(command, report)
    if as_json:
        command.write_json(report.as_json())
    else:
        command.stdout.write(str(report))
