"""What an installation added to its vocabulary file carries over."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError

from mlcore.topics.vocabulary import SHIPPED
from reviews.keywords.vocabulary_file import vocabulary_path
from reviews.models import KeywordTopic

ADDED = '[topics.bed]\naspect = "room"\nterms = ["bed", "futon"]\n[urgent.pests]\nterms = ["gecko"]'
carry_over = import_module("reviews.migrations.0018_carry_over_vocabulary").carry_over


@pytest.fixture
def path(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return vocabulary_path()


def topics_of(organisation):
    topics = KeywordTopic.objects.of(organisation).order_by("pk")
    return list(topics.values_list("name", "aspect", "keywords", "matter"))


def test_every_organisation_gets_the_additions(org, rival, path):
    path.write_text(ADDED)
    carry_over(apps, None)
    expected = [("bed", "comfort", ["futon"], ""), ("pests", "overall", ["gecko"], "pests")]
    assert topics_of(org) == topics_of(rival) == expected


def test_an_unedited_file_adds_nothing(org, path):
    path.write_bytes(SHIPPED.read_bytes())
    carry_over(apps, None)
    assert topics_of(org) == []


@pytest.mark.parametrize(
    "content", [b"[oops", b"\xff\xfe", b'[topics.x]\naspect = "weather"\nterms = ["rain"]']
)
def test_a_broken_file_is_reported_and_left_alone(org, path, run, caplog, content):
    path.write_bytes(content)
    carry_over(apps, None)
    assert str(path) in caplog.text
    assert (topics_of(org), path.read_bytes()) == ([], content)
    with pytest.raises(CommandError, match=r"cannot be read|unknown aspect"):
        run("vocabulary")


def test_the_command_points_to_the_app_and_adds_what_is_missing_once(org, rival, path, run):
    assert "/topics/" in run("vocabulary")
    assert not path.exists()
    path.write_text(ADDED)
    assert "Topics that it adds: 2." in run("vocabulary")
    assert ": 2." in run("vocabulary", "--org=acme")
    assert ": 0." in run("vocabulary", "--org=acme")
    assert (len(topics_of(org)), topics_of(rival)) == (2, [])
    assert org.run_set.get().kind == "apply_keywords"
