"""One made-up review in each known export that has no sample file."""

import csv
import io
import json

import pytest

GUEST, TEXT, REPLY = "Wilhelmina", "The room was quiet", "Do come again"
INN = "--hotel=Inn"
EXTRANET = {
    "French": "Date du commentaire,Nom du client,Numéro de réservation,Titre du commentaire,"
    "Commentaire positif,Commentaire négatif,Note des commentaires,Personnel,Propreté,"
    "Situation géographique,Équipements,Confort,Rapport qualité/prix,Réponse de l’établissement",
    "Portuguese": "Data do comentário,Nome do hóspede,Número da reserva,Título do comentário,"
    "Comentário positivo,Comentário negativo,Pontuação de comentários,Funcionários,Limpeza,"
    "Localização,Comodidades,Conforto,Relação preço-qualidade,Resposta do alojamento",
    "Spanish": "Fecha del comentario,Nombre del cliente,Número de reserva,Título del comentario,"
    "Comentario positivo,Comentario negativo,Puntuación del comentario,Personal,Limpieza,"
    "Ubicación,Instalaciones y servicios,Confort,Relación calidad-precio,Respuesta del alojamiento",
}
GOOGLE = {"starRating": "FOUR", "comment": TEXT, "createTime": "2024-03-05T10:00:00Z"}
APIFY_GOOGLE = {
    "name": GUEST,
    "text": TEXT,
    "textTranslated": "Das Zimmer war ruhig",
    "publishAt": "a month ago",
    "publishedAtDate": "2024-03-05T10:00:00.000Z",
    "reviewId": "71",
    "reviewerId": "99",
    "stars": 4,
    "rating": None,
    "responseFromOwnerText": REPLY,
}
OUTSCRAPER = {
    "google_id": "0x1:0x2",
    "review_id": "71",
    "reviews_id": "99",
    "author_title": GUEST,
    "review_text": TEXT,
    "owner_answer": REPLY,
    "review_rating": 4,
    "review_datetime_utc": "03/05/2024 10:00:00",
}
CTRIP = {
    "id": 71,
    "userInfo": {"nickName": GUEST},
    "createDate": "2024-03-05 10:00:00",
    "checkinDate": "2024-03-01 23:59:00",
    "content": TEXT,
    "translatedContent": "房间很安静",
    "source": 1,
    "travelType": 70,
    "travelTypeText": "Couples",
    "roomName": "Twin",
    "rating": 4,
    "ratingInfo": {"ratingAll": 4, "fullRating": 10, "ratingRoom": 3, "ratingService": 5},
    "feedbackList": [{"createDate": "2024-03-09 10:00:00", "content": REPLY}],
}


def table(*rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


@pytest.fixture
def check(import_reviews, exported):
    """The usual values, and those given, are stored; the guest's name is not."""

    def check(content, *options, **expected):
        report = import_reviews(
            content if isinstance(content, str) else json.dumps(content), *options
        )
        [row] = exported()
        usual = {"hotel": "Inn", "external_id": "71", "date": "2024-03-05", "rating": 4}
        expected = usual | {"body": TEXT, "reply": REPLY} | expected
        assert {name: row[name] or "" for name in expected} == expected
        assert report["rows"] == 1
        assert GUEST not in json.dumps(row)

    return check


@pytest.mark.parametrize("language", EXTRANET)
def test_booking_extranet(check, language):
    row = f"2024-03-05 10:00:00,{GUEST},71,Fair,Bed,Lift,4,1,2,3,4,5,6,{REPLY}"
    parts = ("service", "cleanliness", "location", "facilities", "comfort", "value")
    check(
        f"{EXTRANET[language]}\n{row}\n",
        INN,
        source="Booking.com",
        scale=10,
        title="Fair",
        body="",
        liked="Bed",
        disliked="Lift",
        sub_ratings={name: number for number, name in enumerate(parts, start=1)},
    )


def test_booking_by_apify(check):
    review = {
        "id": "71",
        "hotelId": "pt/inn",
        "userName": GUEST,
        "reviewDate": "2024-03-05T10:00:00.000Z",
        "rating": 4,
        "likedText": "Bed",
        "dislikedText": None,
        "roomInfo": "Twin",
        "propertyResponse": REPLY,
        "hotelRating": 8.7,
        "hotelRatingScores": [{"name": "Staff", "codeName": "hotel_staff", "score": 9.1}],
    }
    check(
        [review], hotel="pt/inn", scale=10, body="", liked="Bed", room_type="Twin", sub_ratings=""
    )


def test_booking_review_list(check):
    review = {
        "hotel_name": "Inn",
        "username": GUEST,
        "stay_type": "Group",
        "review_post_date": "03-05-2024 10:00:00",
        "rating": 4,
        "review_text_liked": "Bed",
        "review_text_disliked": "Lift",
        "full_review": "Bed. Lift.",
        "owner_resp_text": REPLY,
    }
    check(table(review), external_id="", scale=10, body="", disliked="Lift", trip_type="Group")


def test_booking_crawled(check):
    review = {
        "index": 0,
        "reviewed_at": "5 March 2024",
        "reviewed_by": GUEST,
        "hotel_name": "Inn",
        "hotel_url": "",
        "avg_rating": 8.7,
        "rating": 4,
        "review_text": TEXT,
        "raw_review_text": f"<p>{TEXT}</p>",
    }
    check(table(review), external_id="", source="Booking.com", scale=10, reply="")


@pytest.mark.parametrize(
    ("name", "stored"), [("accounts/1/locations/2/reviews/71", "71"), (GUEST, "")]
)
def test_a_google_name_is_an_id_only_as_a_path(check, name, stored):
    check(table({"name": name, **GOOGLE}), INN, external_id=stored, scale=5, reply="")


def test_google_batch(check):
    review = GOOGLE | {
        "reviewId": "71",
        "reviewer": {"displayName": GUEST},
        "reviewReply": {"comment": REPLY},
    }
    batch = {"locationReviews": [{"name": "accounts/1/locations/2", "review": review}]}
    check(batch, hotel="locations/2", source="Google", scale=5)


def test_google_maps_by_apify_as_a_table(check):
    more = {"title": "Inn", "totalScore": 4.6, "reviewDetailedRating/Rooms": 3}
    check(table(APIFY_GOOGLE | more), source="Google", scale=5, title="", sub_ratings={"room": 3})


def test_google_maps_by_apify_as_a_short_table(check):
    content = f"title,url,stars,name,reviewUrl,text\nInn,,4,{GUEST},,{TEXT}\n"
    check(content, external_id="", date="", source="Google", scale=5, title="", reply="")


def test_google_maps_by_apify_within_places(check):
    review = APIFY_GOOGLE | {"reviewOrigin": "Tripadvisor"}
    check(
        [{"title": "Inn", "totalScore": 4.6, "reviews": [review]}], source="Tripadvisor", title=""
    )


@pytest.mark.parametrize("is_flat", [True, False])
def test_google_maps_by_outscraper(check, is_flat):
    place = {"name": "Inn", "rating": 4.6, "reviews": 210}
    nested = {"data": [place | {"reviews_data": [OUTSCRAPER]}]}
    check(table(place | OUTSCRAPER) if is_flat else nested, source="Google", scale=5)


def test_tripadvisor_by_apify_as_a_table(check):
    review = {
        "id": 71,
        "ownerResponse/text": REPLY,
        "placeInfo/id": 99,
        "placeInfo/name": "Inn",
        "placeInfo/rating": 4.5,
        "publishedDate": "2024-03-05",
        "rating": 4,
        "text": TEXT,
        "user/name": GUEST,
    }
    check(table(review), source="Tripadvisor", scale=5)


def test_tripadvisor_content_api(check):
    review = {
        "id": 71,
        "location_id": 99,
        "published_date": "2024-03-05T10:00:00Z",
        "rating": 4,
        "rating_image_url": "",
        "text": TEXT,
        "trip_type": "NONE",
        "user": {"username": GUEST},
    }
    place = {"name": "Inn", "location_id": 99, "rating": "4.5", "reviews": [review]}
    check(place, source="Tripadvisor", scale=5, reply="", trip_type="")


def test_tripadvisor_by_offering(check):
    review = {
        "ratings": {"overall": 4.0, "sleep_quality": 3.0},
        "text": TEXT,
        "author": {"username": GUEST, "id": "A1"},
        "offering_id": 99,
        "date": "March 5, 2024",
        "id": 71,
    }
    check(review, hotel="99", source="Tripadvisor", scale=5, reply="", sub_ratings={"sleep": 3})


def test_trip_com(check):
    page = {"data": {"commentRating": {"ratingAll": 9.1}, "groupList": [{"commentList": [CTRIP]}]}}
    check(
        page,
        INN,
        source="Ctrip",
        scale=10,
        stay_date="2024-03-01",
        trip_type="Couples",
        room_type="Twin",
        sub_ratings={"cleanliness": 3, "service": 5},
    )


def test_ctrip_mobile_site(check):
    review = {
        "id": 71,
        "userNickName": GUEST,
        "baseRoomName": "Twin",
        "postDate": "2024-03-05",
        "ratingPoint": 4,
        "content": TEXT,
        "feedbackList": [{"content": REPLY}],
    }
    page = {"hotelName": "Inn", "othersCommentList": [review]}
    check(page, source="Ctrip", scale=5, room_type="Twin")


@pytest.mark.parametrize(("shown", "original"), [(TEXT, ""), ("Das Zimmer war ruhig", TEXT)])
def test_agoda(check, shown, original):
    review = {
        "hotelReviewId": 71,
        "providerId": 332,
        "rating": 4,
        "reviewComments": shown,
        "originalComment": original,
        "reviewDate": "2024-03-05T05:00:00+07:00",
        "responseText": REPLY,
        "reviewerInfo": {"displayMemberName": GUEST, "roomTypeName": "Twin"},
    }
    check({"commentList": {"comments": [review]}}, INN, source="Agoda", scale=10, room_type="Twin")


def test_expedia_partners_export(check):
    content = (
        "review_date\tbrand_type\treview_by\treview_rating\treview_text\treview_response\n"
        f"2024-03-05\tHotels.com\t{GUEST}\t4 out of 10\t{TEXT}\t{REPLY}\n"
    )
    check(content, INN, external_id="", source="Hotels.com", scale=10)


def test_expedia_page(check):
    review = {
        "id": "71",
        "reviewScoreWithDescription": {"value": "4/10 Poor"},
        "text": TEXT,
        "submissionTime": {"longDateFormat": "Mar 5, 2024"},
        "reviewAuthorAttribution": {"text": GUEST},
        "managementResponses": [{"header": {"text": "From the desk"}, "response": REPLY}],
    }
    check({"reviewInfo": {"reviews": [review]}}, INN, source="Expedia", scale=10)
