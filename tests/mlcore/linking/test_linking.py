import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDFS, Graph, URIRef

from mlcore.errors import UserError
from mlcore.linking import geonames, recurring
from mlcore.linking.choice import linker_for_market, recorded_linker
from mlcore.linking.entities import Entity
from mlcore.linking.vocabulary import KINDS, TAO

ROOT = Path(__file__).parents[3]
ONTOLOGY = ROOT.parent / "shared/data/ontology/tao.rdf.gz"
MANCHESTER = [(53.48, -2.24)] * 200
SALE = Entity("https://sws.geonames.org/2638678/", "Sale")


def fitted(*texts, hosts="abc", points=(), neighbourhoods=()):
    """Every host writes every text."""
    authors = [host for host in hosts for _ in texts]
    return linker_for_market(list(texts) * len(hosts), authors, points, neighbourhoods, None)


def labels(linker, text):
    return {entity.label for entity in linker.link([text])[0]}


@pytest.fixture(scope="module")
def manchester():
    strays = [(0, 0), (51.5, -0.12), (float("nan"), 1), (999, 0)]
    return fitted(
        "A flat in Manchester, near the Northern Quarter.",
        points=MANCHESTER + strays,
        neighbourhoods=["Sale", "Ancoats and Beswick", "", "12"],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Between Salford and Stockport", {"Salford", "Stockport"}),
        ("manchester's best", {"Manchester"}),
        ("位于曼彻斯特的公寓", {"Manchester"}),
        ("位於曼徹斯特的公寓", {"Manchester"}),
        ("Ancoats & Beswick", {"Ancoats and Beswick"}),
        ("In London, room 12", set()),
        ("A house in Bury. Sale station is near", {"Bury", "Sale"}),
        ("Not for sale. Summer Sale! Bury yourself in a book", set()),
        ("Manchester City Centre", {"Manchester City Centre"}),
        ("", set()),
    ],
)
def test_links_places_near_the_market(manchester, text, expected):
    assert labels(manchester, text) == expected


def test_a_neighbourhood_is_its_geonames_place(manchester):
    assert manchester.link(["in Sale"]) == [{SALE}]


def test_the_markets_lower_case_use_marks_an_ordinary_word():
    text = "Harvest suppers"
    assert labels(fitted(neighbourhoods=["Harvest"]), text) == {"Harvest"}
    linker = fitted("Help with our harvest", neighbourhoods=["Harvest"])
    assert labels(linker, text) == set()
    assert labels(linker, "A barn in Harvest") == {"Harvest"}


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Pubs, CAFÉS, beaches and bakeries", {"BarOrPub", "CafeOrCoffeeShop", "Beach", "Bakery"}),
        ("Close to park and city-center", {"Park", "CityCenter"}),
        ("Handy to parks", {"Park"}),
        ("A water park", {"WaterPark"}),
        ("楼下有地铁站和超市，近機場", {"SubwayStation", "Supermarket", "Airport"}),
        ("Car park, breakfast bar, a bar of soap, beach towels, work station", set()),
        ("Easy to park. 有家庭影院", set()),
        ("No car. Park nearby", {"Park"}),
    ],
)
def test_links_kinds_of_place(text, kinds):
    assert {entity.iri.removeprefix(TAO) for entity in fitted().link([text])[0]} == kinds


@pytest.mark.skipif(not ONTOLOGY.exists(), reason="needs the ontology in ../shared")
def test_every_kind_is_a_tourist_location():
    tao = Graph().parse(data=gzip.decompress(ONTOLOGY.read_bytes()), format="xml")
    classes = set(tao.transitive_subjects(RDFS.subClassOf, URIRef(TAO + "TouristLocation")))
    assert {URIRef(entity.iri) for entity in KINDS.values()} <= classes


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("A short walk to Old Trafford", "Old Trafford"),
        ("Lovely Flat In Temple Bar", "Temple Bar"),
        ("We are on the South Bank", "South Bank"),
        ("Near St. Stephen's Green", "St. Stephen's Green"),
        ("Close to the University of Salford", "University of Salford"),
        ("Next to Central Park", "Central Park"),
        ("步行到乌节路很方便", "乌节路"),
    ],
)
def test_learns_a_name_from_several_hosts(text, name):
    assert labels(fitted(text), text) == {name}
    assert name not in labels(fitted(text, text + "!", text + "?", hosts="ab"), text)


@pytest.mark.parametrize(
    "text",
    [
        "Close to Free Parking. Smart TV. Guest Access. Relax in the Private Garden",
        "Steps from Netflix. Visit Monday to Friday, or in July",
        "Hosted by Sarah. Talk to John Smith",
        "Next to Superhost, near Five Star Place",
        "Near the Samuel Beckett bridge",
        "Eat at the Breakfast Bar",
    ],
)
def test_learns_nothing_else_in_title_case(text):
    assert labels(fitted(text), text) == set()


def test_a_fragment_is_no_name():
    linker = fitted("Near Old Trafford", "Near Old trafford")
    assert labels(linker, "Old house near old trafford") == {"Old Trafford"}


def test_variants_are_one_place():
    linker = fitted("Near Media City", "Near MediaCity", "Near Bugis", "Near Bugis MRT")
    assert len(linker.link(["Media City, MediaCity"])[0]) == 1
    assert labels(linker, "Bugis MRT") == {"Bugis", "Metro station"}


def test_a_landmark_is_not_folded_into_its_district():
    linker = fitted("Near the Trafford Centre", neighbourhoods=["Trafford"])
    assert labels(linker, "Trafford Centre") == {"Trafford Centre"}


def test_recurring_names_are_capped(monkeypatch):
    monkeypatch.setattr(recurring, "MAX_NAMES", 1)
    text = "Near Ancoats, near Hulme"
    assert labels(fitted(text), text) == {"Ancoats"}


def test_a_record_links_alike_without_geonames(manchester, monkeypatch):
    monkeypatch.delattr(geonames, "_places_around")
    texts = ["In Sale, near the Northern Quarter", "Summer Sale. Car park", "曼彻斯特的公园"]
    again = recorded_linker(json.loads(json.dumps(manchester.record())), None)
    assert again.link(texts) == [manchester.link([text])[0] for text in texts]
    assert again.record() == manchester.record()


@pytest.mark.parametrize("record", [{}, {"kind": "oracle"}, {"kind": "offline", "version": 0}])
def test_an_unknown_record_is_refused(record):
    with pytest.raises(UserError, match="Train it again"):
        recorded_linker(record, None)


@given(st.text())
def test_any_name_survives_the_record_and_turtle(name):
    linker = fitted(f"near {name}", neighbourhoods=[name])
    record = json.loads(json.dumps(linker.record()))
    assert recorded_linker(record, None).link([f"in {name}"]) == linker.link([f"in {name}"])
    assert not re.search(r'[\x00-\x20<>"{}|^`\\]', "".join(record["labels"]))


def test_the_record_does_not_depend_on_the_hash_seed():
    script = """
from mlcore.linking.choice import linker_for_market
texts = ["Near Media City", "Near MediaCity", "Near MEDIA CITY"] * 3
print(ascii(linker_for_market(texts, "aaabbbccc", [], {"Hulme", "hulme"}, None).record()))
"""
    records = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(records) == 1
