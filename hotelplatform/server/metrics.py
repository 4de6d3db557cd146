"""Reads Prometheus metrics from the database at each scrape, so that all processes agree."""

from collections.abc import Iterator

from django.db.models import Count, Min, Q, Sum
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import job_kinds, scoring_jobs
from hotelplatform.runs.models import Run
from hotelplatform.runs.nights import last_success


class WorkCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        backlog = _gauge("backlog", "Items that wait for a score.")
        waiting = _gauge("oldest_waiting_seconds", "Age of the oldest waiting item or open run.")
        done = CounterMetricFamily("hotelplatform_done", "Items done.", labels=["kind"])
        failed = CounterMetricFamily(
            "hotelplatform_failed_runs", "Runs that failed.", labels=["kind"]
        )
        organisations, now = list(Organisation.objects.all()), timezone.now()
        for kind in job_kinds():
            runs = Run.objects.filter(kind=kind)
            since = [runs.filter(finished_at=None).aggregate(since=Min("created_at"))["since"]]
            if job := scoring_jobs().get(kind):
                found = list(map(job.backlog, organisations))
                backlog.add_metric([kind], sum(items for items, _ in found))
                since += [oldest for _, oldest in found]
            age = now - min(filter(None, since), default=now)
            waiting.add_metric([kind], age.total_seconds())
            totals = runs.aggregate(
                done=Sum("done", default=0), failed=Count("pk", filter=Q(state=Run.State.FAILED))
            )
            done.add_metric([kind], totals["done"])
            failed.add_metric([kind], totals["failed"])
        yield from (backlog, waiting, done, failed)
        success = last_success()
        yield GaugeMetricFamily(
            "hotelplatform_last_nightly_success_timestamp_seconds",
            "When the latest night whose runs all succeeded ended; 0 for never.",
            success.timestamp() if success else 0,
        )


def _gauge(name: str, meaning: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"hotelplatform_{name}", meaning, labels=["kind"])
