"""Serves the network queue in the test's own thread."""

from hotelplatform.runs.workers.network import claim_calls


def empty_outbox(name):
    for work in claim_calls(name):
        work()


def send_due_mail():
    empty_outbox("alert_mail")
