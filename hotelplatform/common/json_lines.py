"""Writes a value as one line of JSON Lines."""

import json


def json_line(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    # JSON allows these three in strings, but many readers take them for the end of a line.
    for code in (0x85, 0x2028, 0x2029):
        line = line.replace(chr(code), f"\\u{code:04x}")
    return line
