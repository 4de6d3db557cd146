import base64
import json
import socket
import traceback
from itertools import repeat

import pytest
from urllib3 import Timeout

from mlcore.errors import UserError
from mlcore.linking.choice import Spotlight, linker_for_market, recorded_linker
from mlcore.linking.entities import Entity
from mlcore.linking.spotlight import endpoint
from tests.spotlight_server import HANG, HANG_UP, PLACE, spotlight_server

TEXT = "Near Old Trafford"
OLD_TRAFFORD = Entity("http://dbpedia.org/resource/Old_Trafford", "Old Trafford")
PASSWORD = "hunter2"


@pytest.fixture
def linker(tmp_path, monkeypatch):
    monkeypatch.setattr(endpoint, "PATIENT_RETRY", endpoint.PATIENT_RETRY.new(backoff_factor=0))
    return lambda url: linker_for_market([], [], [], [], Spotlight(url, tmp_path / "cache"))


def with_password(url, password=PASSWORD):
    return url.replace("//", f"//me:{password}@")


def assert_hides_password(error):
    assert PASSWORD not in "".join(traceback.format_exception(error.value))


def test_links_each_text_with_the_papers_settings(linker):
    requests = []
    texts = [TEXT, "", "Netflix", "A croissant & tea in Dún Laoghaire", " \n\x00", TEXT]
    with spotlight_server(requests=requests) as url:
        found = linker(url).link(texts)
    assert found[0] == found[5] == {OLD_TRAFFORD}
    assert found[1] == found[2] == found[4] == set()
    assert {entity.label for entity in found[3]} == {"Croissant", "Dún Laoghaire"}
    assert len(requests) == 3
    assert requests[0]["form"]["confidence"] == "0.6"


@pytest.mark.parametrize("path", ["", "/", "/rest", "/rest/", "/rest/annotate", "/rest/annotate/ "])
def test_takes_the_address_as_people_type_it(linker, path):
    with spotlight_server() as url:
        assert linker(url + path).link([TEXT]) == [{OLD_TRAFFORD}]


@pytest.mark.parametrize(
    "address", ["127.0.0.1:2222", "ftp://127.0.0.1", "http://", f"http://me:{PASSWORD}/@127.0.0.1"]
)
def test_refuses_a_bad_address(linker, address):
    with pytest.raises(UserError, match="SPOTLIGHT_URL must look like") as error:
        linker(address)
    assert_hides_password(error)


def test_sends_the_password_and_never_stores_it(linker, tmp_path):
    requests = []
    with spotlight_server(requests=requests) as url:
        spotlight = linker(with_password(url, f"{PASSWORD}%2F"))
        spotlight.link([TEXT])
    sent = requests[0]["headers"]["Authorization"].removeprefix("Basic ")
    assert base64.b64decode(sent).decode() == f"me:{PASSWORD}/"
    assert set(spotlight.record()) == {"kind", "confidence", "types"}
    assert PASSWORD not in repr(Spotlight(with_password(url), tmp_path))


def test_resources_are_valid_in_turtle(linker):
    with spotlight_server({"Q": ('The_"Q"_<1>/Caf%C3%A9', PLACE)}) as url:
        [[entity]] = linker(url).link(["Q"])
    assert entity.iri == "http://dbpedia.org/resource/The_%22Q%22_%3C1%3E/Caf%C3%A9"
    assert entity.label == 'The "Q" <1>/Café'


def test_the_cache_outlives_the_linker_and_the_server(linker):
    with spotlight_server() as url:
        found = linker(url).link([TEXT, "Nothing"])
    assert linker(url).link([TEXT, "Nothing"]) == found


def test_another_server_is_asked_afresh(linker):
    with spotlight_server() as url, spotlight_server({}) as other:
        assert linker(url).link([TEXT]) != linker(other).link([TEXT])


def test_a_damaged_cache_entry_is_fetched_again(linker, tmp_path):
    with spotlight_server() as url:
        linker(url).link([TEXT])
        [entry] = tmp_path.rglob("*.json")
        entry.write_text('["http')
        assert linker(url).link([TEXT]) == [{OLD_TRAFFORD}]


def test_links_though_the_cache_cannot_be_written(linker, tmp_path):
    (tmp_path / "cache").touch()
    with spotlight_server() as url:
        assert linker(url).link([TEXT]) == [{OLD_TRAFFORD}]


@pytest.mark.parametrize("fault", [(503, ""), (429, ""), HANG_UP])
def test_retries_a_passing_fault(linker, fault):
    with spotlight_server(faults=[fault]) as url:
        assert linker(url).link([TEXT]) == [{OLD_TRAFFORD}]


def test_a_whole_market_is_retried_for_longer(linker):
    with spotlight_server(faults=[(503, "")] * 3) as url:
        assert linker(url).link([TEXT] * 10) == [{OLD_TRAFFORD}] * 10


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([(400, "")], "HTTP 400"),
        ([(503, "")] * 2, "HTTP 503"),
        ([(307, "")], "Redirects are not followed"),
        ([HANG_UP] * 2, "broke off"),
        ([(200, "<html>")], "not JSON"),
        ([(200, "[]")], "not a DBpedia"),
        ([(200, '{"status": "ok"}')], "not a DBpedia"),
        ([(200, '{"@text": "", "Resources": "x"}')], "not a DBpedia"),
        ([(200, '{"@text": "", "Resources": [{"@URI": 1}, 2]}')], "not a DBpedia"),
    ],
)
def test_a_failure_is_an_error_and_is_not_cached(linker, faults, message):
    with spotlight_server(faults=faults) as url:
        spotlight = linker(with_password(url))
        with pytest.raises(UserError, match=message) as error:
            spotlight.link([TEXT])
        assert spotlight.link([TEXT]) == [{OLD_TRAFFORD}]
    assert_hides_password(error)


def test_a_silent_server_times_out(linker, monkeypatch):
    monkeypatch.setattr(endpoint, "QUICK_TIMEOUT", Timeout(connect=2, read=0.05))
    with spotlight_server(faults=repeat(HANG)) as url, pytest.raises(UserError, match="in time"):
        linker(url).link([TEXT])


def test_a_stopped_server_is_an_error(linker):
    with socket.socket() as unheard:  # Bound, so that the port is nobody else's.
        unheard.bind(("127.0.0.1", 0))
        url = with_password(f"http://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(UserError, match="cannot be reached") as error:
            linker(url).link([f"Room {number}" for number in range(50)])
    assert_hides_password(error)


def test_a_record_keeps_its_settings(linker, tmp_path):
    requests = []
    record = {"kind": "spotlight", "confidence": 0.4, "types": ["DBpedia:Company"]}
    with spotlight_server(requests=requests) as url:
        assert linker(url).link(["Netflix"]) == [set()]
        recorded = recorded_linker(record, Spotlight(url, tmp_path / "cache"))
        [[entity]] = recorded.link(["Netflix"])
    assert entity.label == "Netflix"
    assert requests[-1]["form"]["confidence"] == "0.4"
    assert json.loads(json.dumps(recorded.record())) == record


def test_a_spotlight_model_needs_spotlight():
    with pytest.raises(UserError, match="SPOTLIGHT_URL"):
        recorded_linker({"kind": "spotlight", "confidence": 0.6, "types": []}, None)


def test_an_offline_model_never_asks_spotlight(tmp_path):
    requests = []
    record = linker_for_market([], [], [], ["Hulme"], None).record()
    with spotlight_server(requests=requests) as url:
        [[entity]] = recorded_linker(record, Spotlight(url, tmp_path)).link(["In Hulme"])
    assert (entity.label, requests) == ("Hulme", [])
