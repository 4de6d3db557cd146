import json

REVIEWS = (
    "hotel,date,text\n"
    "Inn,2024-01-05,A lovely hotel with wonderful staff.\n"
    "Inn,2024-02-05,房间又脏又臭，服务极差，再也不来了\n"
)


def test_import_score_and_read_through_a_real_worker(cluster):
    (cluster.folder / "reviews.csv").write_text(REVIEWS)
    cluster.serve("serve", "--web-only")
    cluster.run("create_org", "acme")
    key = cluster.run("create_api_key", "--org=acme").strip()
    cluster.run("import_reviews", "reviews.csv", "--org=acme")

    unserved = cluster.attempt("score")
    assert unserved.returncode == 1
    assert "No Celery worker serves the scoring queue" in unserved.stderr
    assert cluster.redis.delete("scoring")  # The messages are lost; the database still knows.

    cluster.start("worker")
    beat = cluster.start("beat")
    assert cluster.post_and_await_score(key, "Filthy, noisy and rude. Avoid!") == "negative"
    cluster.run("score")
    reviews = cluster.api(key, "reviews/")["results"]
    assert [review["sentiment"]["label"] for review in reviews] == [
        "positive",
        "negative",
        "negative",
    ]

    (cluster.folder / "more.csv").write_text("hotel,text\nInn,Perfect in every way.\n")
    cluster.run("import_reviews", "more.csv", "--org=acme")
    cluster.env["HOTELPLATFORM_ENCODER"] = str(cluster.folder)  # So only the worker can score.
    assert json.loads(cluster.run("score", "--json"))["score_reviews"] == 1
    overall = cluster.api(key, f"hotels/{reviews[0]['hotel']}/sentiment/")["overall"]
    assert (overall["positive"], overall["negative"]) == (2, 1)
    assert beat.poll() is None


def test_redis_over_tls_is_verified(installation):
    installation.env["REDIS_URL"] = "rediss://127.0.0.1:1/0"
    show = "from hotelplatform.celery import app; print(app.connection_for_write().ssl)"
    assert "CERT_REQUIRED" in installation.run("shell", "--no-imports", "-c", show)
