"""Maps traditional Chinese characters to simplified ones, as a table for `str.translate`."""

from opencc import OpenCC


def _simplified_forms() -> dict[int, str]:
    # One by one, so that a character's form never depends on its neighbours.
    han = [chr(code) for code in range(0x3400, 0xA000)]
    forms = OpenCC("t2s").convert(" ".join(han)).split(" ")
    return dict(zip(map(ord, han), forms, strict=True)) | {ord("著"): "着"}


SIMPLIFIED = _simplified_forms()
