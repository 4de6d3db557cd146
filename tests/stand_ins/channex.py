"""Follows docs.channex.io: the API reference and the reviews collection."""

from tests.stand_ins.server import GUEST_NAME, PRIVATE_FEEDBACK, Refusal, StandIn

OTAS = {"Airbnb": "AirBNB", "Booking.com": "BookingCom"}
CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "resource_not_found",
    422: "validation_error",
    429: "http_too_many_requests",
}


class Channex(StandIn):
    kind = "channex"
    base_path = "/api/v1"
    credentials = {"api_key": "synthetic/channex+key"}
    routes = (
        ("GET", "/api/v1/properties", "list_properties"),
        ("GET", "/api/v1/reviews", "list_reviews"),
        ("GET", "/api/v1/reviews/([^/]+)", "get_review"),
        ("POST", "/api/v1/reviews/([^/]+)/reply", "post_reply"),
    )

    def authorise(self, request):
        if request.headers.get("user-api-key") != self.credentials["api_key"]:
            raise Refusal(401, "Unauthorized")

    def error(self, status, message):
        return {"errors": {"code": CODES.get(status, "internal_server_error"), "title": message}}

    def review_id(self, review):
        return f"5e1f0000-0000-4000-8000-{review.number:012x}"

    def property_id(self, number):
        return f"9a0b0000-0000-4000-8000-{number:012x}"

    def list_properties(self, request):
        rows = [
            {"id": self.property_id(number), "type": "property", "attributes": {"title": name}}
            for number, name in self.properties.items()
        ]
        page, meta = self._page(request, rows)
        return {"data": page, "meta": meta}

    def list_reviews(self, request):
        def newest_first(reviews):
            guests = [review for review in reviews if not review.is_by_host]
            return sorted(guests, key=lambda review: (review.at, review.number), reverse=True)

        page, meta = self._page(request, self.listing("all", newest_first))
        order = {"order_by": "received_at", "order_direction": "desc"}
        return {"data": self.records(page), "meta": meta | order}

    def get_review(self, request, review_id):
        return {"data": self.records([self.find(review_id)])[0]}

    def post_reply(self, request, review_id):
        review, outer = self.find(review_id), request.json().get("reply")
        if review.site == "Booking.com" and not (review.text or review.disliked or review.title):
            raise Refusal(422, "A review with only a score takes no reply")
        self.accept_reply(review, outer.get("reply") if isinstance(outer, dict) else None)
        return {"data": self.record(review)}

    def _page(self, request, rows):
        request.allow("pagination[page]", "pagination[limit]")
        page = request.number("pagination[page]", 1, 1)
        limit = request.number("pagination[limit]", 10, 1, 100)
        meta = {"page": page, "limit": limit, "total": len(rows)}
        return rows[(page - 1) * limit : page * limit], meta

    def record(self, review):
        attributes = {
            "id": self.review_id(review),
            "content": "\n".join(filter(None, [review.title, review.text, review.disliked])),
            "guest_name": GUEST_NAME,
            "ota": OTAS.get(review.site, review.site),
            "ota_reservation_id": review.reservation(),
            "overall_score": float(review.score),
            "scores": [{"category": name, "score": part} for name, part in review.parts.items()],
            "is_hidden": review.is_hidden,
            "is_replied": review.reply is not None,
            "reply": review.reply,
            "tags": [],
            "received_at": _time(review.at),
            "inserted_at": _time(review.at),
            "updated_at": _time(review.updated_at),
        }
        if review.site == "Airbnb":  # Not in the documentation: clients report it of the live API.
            raw = {"public_review": review.text, "private_feedback": PRIVATE_FEEDBACK}
            content = "Public review:\r\n{}\r\n\r\nPrivate feedback:\r\n{}".format(*raw.values())
            attributes |= {"raw_content": raw, "content": content}
        if review.is_hidden:
            attributes |= {"content": None, "raw_content": None, "overall_score": 0.0, "scores": []}
        hotel = {"id": self.property_id(review.property), "type": "property"}
        return {
            "id": self.review_id(review),
            "type": "review",
            "attributes": attributes,
            "relationships": {"property": {"data": hotel}},
        }


def _time(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%S.%f}"
