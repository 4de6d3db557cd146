import datetime as dt
import gzip
from pathlib import Path

import pytest
from rdflib import Graph, URIRef

from mlcore.graph.build import ACCOMMODATIONS, FACILITIES, build_graph
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.graph.queries import draw_facts
from mlcore.graph.terms import TAO

ONTOLOGY = Path(__file__).parents[4] / "shared/data/ontology/tao.rdf.gz"
OFFER = Offer(
    "a b>",
    name="Home in Leeds · ★4.78 · 2 beds",
    description="Bright &amp; airy.<br /><b>By</b> the museum",
    neighbourhood='St "Paul" <x>',
    room_type="Private room",
    price=80.5,
    bedrooms=0,
    latitude=-33.9123456,
    instant_bookable=False,
    amenities=["Hot tub", "热水", "Zorbing"],
)
OUTCOME = Outcome(
    7, scraped_on=dt.date(2024, 1, 11), host_since=dt.date(2024, 1, 1), superhost=True
)


@pytest.fixture(scope="module")
def knowledge():
    return Knowledge.of_market([])


def test_the_three_data_sets_come_back_from_the_graph(knowledge):
    facts, bare = draw_facts([OFFER, Offer("a b>")], knowledge)
    assert facts.words == {
        "name": "Home in Leeds · 2 beds",
        "description": "Bright & airy. By the museum",
        "room_type": "Private room",
        "neighbourhood": 'St "Paul" <x>',
    }
    numbers = {"price": 80.5, "bedrooms": 0, "latitude": -33.9123456, "instant_bookable": 0}
    assert facts.numbers == numbers
    classes = (TAO.HotTub, TAO.CommonArea, TAO.AmenityArea, TAO.HotWater, TAO.BathroomAmenity)
    assert facts.amenities == {*map(str, classes), "urn:hotelplatform:amenity:zorbing"}
    assert facts.entities == {str(TAO.Museum)}
    assert (bare.words, bare.numbers, bare.amenities, bare.entities) == ({}, {}, set(), set())
    assert draw_facts([OFFER], knowledge) == [facts]


def test_outcomes_are_in_the_graph_only_when_given(knowledge):
    [plain], [full] = (draw_facts([OFFER], knowledge, outcomes) for outcomes in ([], [OUTCOME]))
    assert full.numbers == plain.numbers | {"review_count": 7, "days_as_host": 10, "superhost": 1}


@pytest.mark.parametrize(
    "name",
    [
        "Loft · ★New · 1.5 baths",
        "Loft · ★5.0 · 1.5 baths",
        "Loft / *4.38 · 1.5 baths",
        "Loft Â· â˜…4.38 · 1.5 baths",
        "Loft ⭐️ 4,9 · 1.5 baths",
        "Loft 4.95★ · 1.5 baths",
        "Loft rated 4.9/5 · 1.5 baths",
        "Superhost Loft · 1.5 baths",
    ],
)
def test_a_rating_in_the_name_is_no_feature(name, knowledge):
    assert draw_facts([Offer("1", name=name)], knowledge)[0].text == "Loft · 1.5 baths"


@pytest.mark.skipif(not ONTOLOGY.exists(), reason="needs the TAO ontology")
def test_every_tao_term_of_the_graph_exists(knowledge):
    defined = set(
        Graph().parse(data=gzip.decompress(ONTOLOGY.read_bytes()), format="xml").subjects()
    )
    terms = {
        term for triple in build_graph(["1"], [OFFER], knowledge, [OUTCOME]) for term in triple
    }
    used = {term for term in terms if isinstance(term, URIRef) and term in TAO}
    assert TAO.feature in used
    assert {*used, *FACILITIES.values(), *ACCOMMODATIONS.values()} <= defined
