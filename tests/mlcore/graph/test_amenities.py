import csv
import gzip
import json
import subprocess
import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pytest
from rdflib import RDFS, Graph, URIRef

from mlcore.errors import UserError
from mlcore.graph.amenities import TAO, Amenities, Amenity
from mlcore.graph.ontology import MAX_BYTES, ROOT, read_ontology
from mlcore.sentiment.taxonomy import TOPICS

CHECKOUT = Path(__file__).resolve().parents[3]
SHARED = CHECKOUT.parent / "shared" / "data"
MARKETS = [
    path
    for path in sorted(SHARED.glob("listings/**/*.csv.gz"))
    if not path.name.endswith("-reviews.csv.gz")
]
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

AMENITIES = Amenities()
CLASSES = AMENITIES.classes


@pytest.mark.parametrize(
    ("label", "keys"),
    [
        ("Private hot tub - available all year, open 24 hours", "private_hot_tub"),
        ("Jacuzzi", "hot_tub"),
        ("热水浴缸", "hot_tub"),
        ("Soaking tub", "bathtub"),
        ("Baby bath - available upon request", "baby_bath"),
        ("Bath and Shower Gel body soap", "body_soap"),
        ("Shared outdoor pool - available all year", "outdoor_pool"),
        ("Private indoor pool - heated, pool toys", "private_pool indoor_pool heated_pool"),
        ("Pool table", "pool_table"),
        ("Pool view", "pool_view"),
        ("Pool cover", ""),
        ("Dyson hair dryer", "hair_dryer"),
        ("Washer / Dryer", "washer dryer"),
        ("洗烘一体机", "washer dryer"),
        ("Bosch dishwasher", "dishwasher"),
        ("Paid washer – In building", "paid_washer"),
        ("Free dryer – In unit", "free_dryer"),
        ("Pantene conditioner", "conditioner"),
        ("Air conditioner", "air_conditioning"),
        ("Central air conditioning", "air_conditioning"),
        ("AC - split type ductless system", "air_conditioning"),
        ("Heating - split type ductless system", "heating"),
        ("Parking", "parking"),
        ("Parking (free)", "free_parking"),
        ("Parking - no extra charge", "free_parking"),
        ("Parking: not free", "paid_parking"),
        ("Free wifi and paid parking", "wifi paid_parking"),
        ("Free wifi, parking", "wifi parking"),
        ("Free driveway parking on premises – 2 spaces", "free_parking_on_premises"),
        ("Paid valet parking on premises", "paid_parking_on_premises"),
        ("Paid street parking off premises", "paid_parking_off_premises"),
        ("停車場（收費）", "paid_parking"),
        ("Garden view", "garden_view"),
        ("Private backyard – Not fully fenced", "backyard"),
        ("Shared gym in building", "gym"),
        ("Shared gym nearby", "gym_nearby"),
        ("Restaurant nearby", ""),
        ("Exercise equipment: stationary bike", "exercise_equipment"),
        ("Hot water kettle", "kettle"),
        ("Hot water, kettle", "hot_water kettle"),
        ("Paid pack ’n play/travel crib - available upon request", "travel_crib"),
        ('55" HDTV with Netflix', "tv streaming"),
        ("TV with Fire TV", "tv streaming"),
        ("Indoor fireplace: pellet stove", "fireplace"),
        ("Fireplace guards", "fireplace_guards"),
        ("Nespresso machine", "espresso_machine"),
        ("Coffee maker: french press", "coffee_maker"),
        ("No name shampoo", "shampoo"),
        ("Faith in Nature shampoo", "shampoo"),
        ("Bosch stainless steel oven", "oven"),
        ("Fast wifi – 72 Mbps", "wifi"),
        ("Breakfast bar", ""),
        ("Wireless Internet", "wifi"),
        ("Buzzer/Wireless Intercom", "intercom"),
        ("Dog(s)", "resident_pets"),
        ("Fixed grab bars for shower & toilet", "grab_bars"),
        ("No stairs or steps to enter", "step_free_access"),
        ("No smoking", "non_smoking"),
        ("Kitchen without oven", "kitchen"),
        ("No TV, free wifi", "wifi"),
        ("免费无线网络", "wifi"),
        ("ＷｉＦｉ、空調", "wifi air_conditioning"),
        ("24小时热水", "hot_water"),
    ],
)
def test_look_alikes_are_told_apart(label, keys):
    assert sorted(AMENITIES.map(label)) == sorted(keys.split())


@pytest.mark.parametrize(
    "label",
    [
        *["No parking", "No free parking", "No pets", "No TV or wifi", "Pets not allowed"],
        *["Smoking is not allowed", "Unavailable: Wifi", "Not included: TV, washer", "Wifi: no"],
        *["Pool (closed)", "Elevator - out of order", "Without air conditioning", "", " - "],
        *["无电梯", "没有空调", "不含早餐", "不可带宠物", "电梯：无", "不提供洗漱用品"],
    ],
)
def test_what_is_denied_is_not_mapped(label):
    assert AMENITIES.map(label) == ()


def test_every_label_maps_to_its_class():
    wrong = {
        label: AMENITIES.map(label)
        for amenity in CLASSES.values()
        for label in (amenity.en, amenity.zh)
        if not amenity.is_group and AMENITIES.map(label) != (amenity.key,)
    }
    assert not wrong


def test_every_class_leads_up_to_a_top_level_group():
    for key, amenity in CLASSES.items():
        top = CLASSES[AMENITIES.lineage(key)[-1]]
        assert top.is_group and top.parent == "", key
        assert amenity.benefit or not amenity.addable
    assert len({amenity.iri for amenity in CLASSES.values()}) == len(CLASSES)


def test_topics_exist():
    assert {amenity.topic for amenity in CLASSES.values()} <= {"", *TOPICS}


def test_held_has_ancestors_and_unmapped_keeps_the_rest():
    labels = ["Paid parking on premises", "Hot tub", "Moat", "Moat"]
    held = AMENITIES.held(labels)
    assert {"paid_parking", "parking", "hot_tub", "area"} <= held
    assert not {"free_parking", "bathtub"} & held
    assert AMENITIES.unmapped(labels) == {"Moat": 2}


@pytest.mark.parametrize("piece", ["a", " ", "no ", "pool, ", "(", "无", "ski in ", "s"])
def test_long_labels_are_quick(piece):
    started = time.process_time()
    AMENITIES.map(piece * (50_000 // len(piece)))
    assert time.process_time() - started < 2


def test_pages_can_import_it_without_heavy_libraries():
    code = "import sys, mlcore.graph.amenities; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=CHECKOUT, text=True)
    assert not {"rdflib", "torch", "django"} & set(modules.split())


@needs_shared
def test_our_tao_classes_exist_and_sit_where_tao_puts_them():
    data = (SHARED / "ontology/tao.rdf.gz").read_bytes()
    graph = Graph().parse(data=gzip.decompress(data), format="xml")
    in_tao = {key: URIRef(a.iri) for key, a in CLASSES.items() if a.iri.startswith(TAO)}
    for key, iri in in_tao.items():
        above = set(graph.transitive_objects(iri, RDFS.subClassOf))
        assert ROOT in above, key
        assert {in_tao[k] for k in AMENITIES.lineage(key) if k in in_tao} <= above, key
    assert Amenities(read_ontology(data)).map("pub crawls") == ("tao_PubCrawls",)


@needs_shared
@pytest.mark.parametrize("path", MARKETS, ids=lambda path: path.name)
def test_shared_markets_are_covered(path):
    mentions = Counter()
    with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            value = row.get("amenities") or "[]"
            if value.startswith("{"):
                labels = next(csv.reader([value[1:-1]], escapechar="\\"), [])
            else:
                labels = json.loads(value)
            mentions.update(x for x in labels if x and not x.startswith("translation missing"))
    assert AMENITIES.unmapped(mentions.elements()).total() <= 0.03 * mentions.total()


TURTLE = f"""
@prefix tao: <{TAO}> .
@prefix rdfs: <{RDFS}> .
tao:AmenityArea rdfs:subClassOf tao:LocationAmenity .
tao:Moat rdfs:subClassOf tao:AmenityArea, tao:DryMoat ;
    rdfs:label "Fosso"@pt, "Moat"@en, "护城河"@zh-Hans .
tao:DryMoat rdfs:subClassOf tao:Moat .
tao:Lift2 rdfs:subClassOf tao:LocationAmenity ; rdfs:label "Elevator" .
tao:Hotel rdfs:subClassOf tao:LodgingFacility .
""".encode()


def rdf_xml(declarations="", label="Moat"):
    return f"""<?xml version="1.0"?>
    <!DOCTYPE rdf:RDF [<!ENTITY tao "{TAO}">{declarations}]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="{RDFS}">
      <rdfs:Class rdf:about="&tao;Moat">
        <rdfs:subClassOf rdf:resource="&tao;LocationAmenity"/><rdfs:label>{label}</rdfs:label>
      </rdfs:Class>
    </rdf:RDF>""".encode()


def test_an_ontology_adds_only_what_we_lack():
    extra = read_ontology(TURTLE)
    assert [Amenity(**json.loads(json.dumps(asdict(a)))) for a in extra] == extra
    assert {a.key for a in extra} == {"tao_Moat", "tao_DryMoat", "tao_Lift2"}
    amenities = Amenities(extra)
    assert amenities.map("MOAT") == amenities.map("护城河") == ("tao_Moat",)
    assert amenities.map("Elevator") == ("elevator",)
    assert amenities.map("Deep moat") == amenities.map("") == AMENITIES.map("Moat") == ()
    assert amenities.lineage("tao_DryMoat") == ("tao_DryMoat", "tao_Moat", "area")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_rdf_xml_may_abbreviate_with_entities(pack):
    assert [(a.iri, a.en, a.parent) for a in read_ontology(pack(rdf_xml()))] == [
        (TAO + "Moat", "Moat", "")
    ]


def test_an_external_entity_is_not_read(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("Moat")
    with pytest.raises(UserError, match="external"):
        read_ontology(rdf_xml(f'<!ENTITY x SYSTEM "{other.as_uri()}">', "&x;"))


NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD_FILES = {
    "empty": (b"", "not the TAO"),
    "another ontology": (b"<urn:a> <urn:b> <urn:c> .", "not the TAO"),
    "binary": (bytes(range(256)), "RDF/XML or Turtle"),
    "JSON-LD": (b'{"@context": {}, "@id": "urn:a"}', "RDF/XML or Turtle"),
    "cut XML": (rdf_xml()[:-20], "RDF/XML or Turtle"),
    "cut gzip": (gzip.compress(TURTLE)[:-20], "damaged"),
    "gzip bomb": (gzip.compress(bytes(MAX_BYTES + 1), 1), "20 MB"),
    "nested entities": (rdf_xml('<!ENTITY e0 "ha">' + NESTED, "&e9;"), "nested"),
    "wide entity": (rdf_xml(f'<!ENTITY e "{"a" * 50_000}">', "&e;" * 1000), "expand"),
    "defaults": (rdf_xml('<!ATTLIST rdfs:label a CDATA "b">'), "defaults"),
    "endless text": (rdf_xml(label="a\n" * 5000), "too many lines"),
}


@pytest.mark.parametrize(("data", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_files_are_refused(data, message):
    with pytest.raises(UserError, match=message):
        read_ontology(data)
