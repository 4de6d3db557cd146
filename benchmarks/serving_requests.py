"""Lists the requests that serving.py times. A name in braces is drawn anew for each request.

A test fails if a route is neither here nor in UNTIMED.
"""

# They are common, less common, rare, absent and short.
WORDS = ("房间", "隔音", "蟑螂", "臭虫 退款", "鳄鱼", "bedbugs", "鳄", "xqz", "rat")
HOTEL_PAGES = ("", "change/", "fix-first/", "compare/", "reviews/", "report/")
HOTEL_FIGURES = ("sentiment/", "aspects/", "problems/", "trend/", "comparison/", "responses/")


def under(start, *ends):
    return [start + end for end in ends]


FIGURES = (
    "/",
    *under("/group-report/", "", "?months=12", "?month={month}"),
    *under("/portfolio/", "?sort={sort}", "?start={start}&end={end}"),
    *under("/hotels/{hotel}/", *HOTEL_PAGES, "reviews/?aspect=room&polarity=negative"),
    *under("/hotels/{largest}/", *(f"{page}?start=" for page in HOTEL_PAGES)),
    "/hotels/{largest}/reviews/?start=&q=蟑螂",
    *under("/api/v1/", "today/", "group-report/", "hotels/{largest}/problems/?start=2000-01-01"),
    *under("/api/v1/hotels/{hotel}/", *HOTEL_FIGURES),
)
INBOX = (
    *under("/inbox/", "", "?page=500", "?hotel={hotel}", "?assignee=0", "?end={end}"),
    *under("/inbox/?state=", "new", "in_progress", "done", "all"),
    *under("/inbox/?sentiment=", "urgent", "low_rated", "failed"),
    *under("/inbox/?tab=", "unanswered", "mine", "unanswered&q=蟑螂"),
    *under("/inbox/?q=", "房间", "蟑螂", "xqz"),
    *under("/inbox/?state=all&q=", *WORDS),
    *under("/inbox/response-rate/", "", "?days=365", "?hotel={hotel}"),
)
REVIEW_FILTERS = (
    *("", "limit=1", "hotel={hotel}", "hotel={largest}", "external_id={external_id}"),
    *("sentiment=negative", "sentiment=urgent", "answered=false", "counts_as=negative"),
    *("status=pending", "status=failed", "status=no_text"),
    *("problem=wifi", "aspect=room&polarity=negative", "aspect=room&topic=none"),
    *("language=fr", "language=xx", "source=nowhere", "trip_type=none"),
    *("start={end}&end={end}", "start={start}&end={end}", "start=2199-01-01"),
    *("language=en&problem=wifi", "status=no_text&answered=true", "language=fr&q=房间"),
    *under("q=", *WORDS),
)
OTHER_PAGES = (
    *("/reviews/{review}/", "/alerts/", "/account/", "/runs/", "/models/"),
    *under("/hotels/{hotel}/", "target/", "reply-style/", "edit/", "merge/", "delete/"),
    *("/hotels/new/", "/hotels/names/?q=1"),
    *under("/topics/", "", "new/", "{topic}/", "{topic}/edit/"),
    *under("/actions/", "", "new/", "new/?review={review}", "{action}/", "{action}/edit/"),
    *under("/sources/", "", "{source}/", "connect/?kind=channex"),
    *under("/reply-phrases/", "", "edit/?language=en&key=warm.sign_off"),
    *under("/settings/", "", "delete/", "keys/", "members/", "members/{member}/hotels/"),
    *("/imports/", "/imports/{file_import}/", "/reviews/import/"),
    *under("/markets/", "", "import/", "import-reviews/"),
    *under("/markets/{market}/", "", "listings/", "history/", "model/", "offers/new/"),
    *("/markets/{market}/listings/?q=beach", "/offers/{offer}/"),
    *("/hotels/{offered}/", "/api/docs/", "/healthz", "/readyz"),
)
OTHER_ENDPOINTS = (
    *under("hotels/", "", "{hotel}/", "{hotel}/reply-style/", "{offered}/positioning/"),
    *under("reviews/{review}/", "", "reply/", "draft/"),
    *("alerts/", "alerts/{alert}/", "models/", "models/{version_name}/", "key/", "schema/"),
    *under("actions/", "", "{action}/", "{action}/reviews/"),
    *under("sources/", "", "{source}/", "{source}/properties/"),
    *under("markets/", "", "{market}/", "{market}/history/"),
    *("offers/", "offers/{offer}/", "imports/", "imports/{file_import}/", "runs/", "runs/{run}/"),
    *("events/", "webhooks/", "webhooks/{webhook}/", "webhooks/{webhook}/deliveries/"),
)
PAGES = (
    *FIGURES,
    *INBOX,
    *OTHER_PAGES,
    *under("/api/v1/reviews/?", *REVIEW_FILTERS),
    *under("/api/v1/", *OTHER_ENDPOINTS),
    "/metrics",
)
# These are timed to their first rows.
EXPORTS = ("/reviews/export/", "/hotels/{largest}/export/", "/markets/{market}/export/")
# These come last, as most of them outdate caches. The pages' forms are sent as htmx sends them.
POSTS = {
    "/api/v1/analyze/": {"texts": ["{text}"]},
    "/api/v1/offers/{offer}/what-if/": {"price": "{number}"},
    "/reviews/{review}/handle/?place=inbox": {"move_to": "{state}"},
    "/reviews/{review}/handle/": {"label": "{label}"},
    "/reviews/{review}/correct/": {"was_text": "{digest}", "clause": "0-2", "add": "problem:wifi"},
    "/reviews/{unanswered}/reply/?place=inbox": {"do": "record", "text": "Thank you."},
    "/api/v1/reviews/": {"hotel": "{largest}", "source": "benchmark", "text": "{text} {number}"},
}

UNTIMED = {
    "Logging in and joining hash a password, or read only one user's rows": (
        *("account_*", "mfa_*", "join", "set-language", "switch-organisation"),
    ),
    "These call another server": (
        *("model_draft", "connect-google", "google-callback", "test-source", "replace-secret"),
    ),
    "These take as long as the rows that they are given": (
        *("import-preview", "rejected-rows", "close-all", "handle-selected", "map-properties"),
        *("set-boundaries", "claim-listing", "delete-review", "remove-source"),
        *under("api:", "batch", "rejected-rows", "predict", "property", "claim"),
    ),
    "These change a few rows, or only request a run": (
        *("change-member", "withdraw-invitation", "revoke-key", "score-now", "delete-topic"),
        *("*cancel-run", "retry-run", "resume-import", "*undo-import", "*sync-source"),
        *("pause-source", "finish-action", "reopen-action", "delete-action", "release-listing"),
        *("train-model", "train-market", "activate-market", "api:train", "api:replay"),
        *("api:assumptions", "edit-assumptions", "*comparables"),
    ),
    "These switch models, and so go through all of a language's reviews": (
        *("activate-model", "models-back"),
    ),
    "These do the work of a timed twin": ("what-if", "edit-offer"),
    "This shows the card of an own model, which would have to be trained first": ("model",),
}
