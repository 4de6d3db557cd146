import pytest

ROWS = [
    {"title": "Rude receptionist, never again", "text": "We stayed two nights."},
    {"title": "Wonderful stay", "text": ""},
    {"title": "", "text": "The staff weren&#39;t helpful.<br/>Very disappointing."},
    {"title": "", "text": "This guest didn't leave a comment."},
]


def gist(result):
    sentiment = result["sentiment"] and pytest.approx(result["sentiment"]["positive"], abs=1e-3)
    return result["language"], sentiment, [opinion["aspect"] for opinion in result["aspects"]]


def test_analyze_reads_a_row_as_import_and_score_do(tiny_models, import_reviews, run, lines, file):
    import_reviews(ROWS, "--hotel=Inn")
    run("score")
    analysed = lines("analyze", file(ROWS))
    assert list(map(gist, analysed)) == list(map(gist, lines("export_reviews", "--org=acme")))
    assert [bool(result["sentiment"]) for result in analysed] == [True, True, True, False]
    assert analysed[0]["text"] == "Rude receptionist, never again\nWe stayed two nights."


def test_the_api_analyses_titles_and_boxes(tiny_models, api, lines, file):
    rows = [*ROWS, {"disliked": "Breakfast", "title": "Rude staff"}]
    found = api.post("analyze/", {"reviews": rows}).json()["results"]
    assert list(map(gist, found)) == list(map(gist, lines("analyze", file(rows))))
    assert api.post("analyze/", {"reviews": rows, "texts": ["Good"]}).status_code == 400
    assert api.post("analyze/", {}).status_code == 400
