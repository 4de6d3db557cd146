"""After an upgrade, the scores of the last release's model serve until they are replaced."""

import pytest

from hotelplatform.registry.services import register_bundled
from reviews.inbox.services import handle
from reviews.models import Alert, Score
from reviews.results.active_models import TASK, active_models_of
from tests.figures import days_ago


@pytest.fixture
def upgraded(org, import_reviews, run):
    import_reviews(f"hotel,date,text\nInn,{days_ago(1)},We found bedbugs.\n")
    run("score")
    earlier = register_bundled(TASK, {"digest": "0" * 64})
    Score.objects.update(model_version=earlier, basis="earlier", problems=[])
    org.hotel_set.update(checked_with="earlier")
    return earlier


def test_an_earlier_score_serves_and_is_then_replaced(org, upgraded, run, lines):
    [before] = lines("export_reviews", "--org=acme")
    assert (before["status"], before["model_version"]) == ("scored", upgraded.name)
    assert (before["problems"], before["urgent"][0]["matter"]) == ([], "pests")
    run("score")
    [after] = lines("export_reviews", "--org=acme")
    assert after["problems"][0]["problem"] == "insects"
    assert Score.objects.get().model_version == active_models_of(org).bundled


def test_rescoring_raises_no_second_alert_and_keeps_a_correction(upgraded, run, lines):
    alert = Alert.objects.get()
    handle(alert.review, label="positive")
    run("score")
    assert list(Alert.objects.all()) == [alert]
    assert lines("export_reviews", "--org=acme")[0]["counts_as"] == "positive"
