"""Checks that every relative link and every source path in the documentation leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
SOURCE_FOLDERS = "benchmarks|hotelplatform|listings|mlcore|reviews|scripts|templates|tests|\\.ci"
# These only look like source paths: API routes, and files in the folder of public data.
NOT_SOURCE = re.compile(r"reviews/(batch/|[{?].*)|(reviews|listings)/[\w-]+\.csv\.gz")

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


@every_page
def test_links_lead_to_files_and_headings(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), target


@every_page
def test_source_paths_exist(page):
    paths = re.findall(rf"[` ]((?:{SOURCE_FOLDERS})/[^\s`]*)", prose_of(page))
    assert [
        path for path in paths if not (NOT_SOURCE.fullmatch(path) or (ROOT / path).exists())
    ] == []


def test_every_page_and_image_is_linked_to():
    linked = {target for page in PAGES for target, _ in links_of(page)}
    assert {path for path in ROOT.glob("docs/**/*") if path.is_file()} <= linked
