import pytest

from reviews.alerts.wording import shown
from reviews.models import Alert
from tests.figures import add


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (67, "Positive reviews fell from 88% to 67%, which is more than chance."),
        (90, "Positive reviews went from 88% to 90%, but only because different guests wrote."),
    ],
)
def test_a_drop_gives_the_plain_shares(org, after, said):
    shares = {"before": {"hits": 88, "count": 100}, "after": {"hits": after, "count": 100}}
    details = {"periods": {}, "aspects": [], **shares}
    alert = Alert(kind=Alert.Kind.DROP, hotel=add(org, "Inn")[0].hotel, details=details)
    assert shown(org, [alert])[0].text.startswith(said)


def test_reviews_in_the_same_words_can_be_told_apart(org, login):
    reviews = add(org, "Inn", 2, urgent="pests", source="Agoda", room_type="Twin", rating=2)
    for review in reviews:
        Alert.objects.create(
            organisation=org,
            kind=Alert.Kind.URGENT,
            hotel=review.hotel,
            review=review,
            details={"matters": ["pests"]},
        )
    page = login(org).get("/alerts/").text
    for review in reviews:
        assert f"Review {review.pk} · 15 Jun 2024 · Agoda · Twin · 2/5" in page
