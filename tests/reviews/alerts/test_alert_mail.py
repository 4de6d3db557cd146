import datetime as dt
import socketserver
import threading

import pytest
from django.db.models import F

from hotelplatform.accounts.models import User
from reviews.models import Alert
from tests.figures import days_ago
from tests.outboxes import send_due_mail


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        self.reply(220)
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"RCPT" and self.server.refusals:
                self.reply(self.server.refusals.pop())
            elif verb == b"DATA":
                self.reply(354)
                self.server.messages.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.reply(250)
            else:
                self.reply(221 if verb == b"QUIT" else 250)

    def reply(self, code):
        self.wfile.write(b"%d Said the server\r\n" % code)


@pytest.fixture
def mail_server(settings):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Conversation) as server:
        server.daemon_threads, server.refusals, server.messages = True, [], []
        settings.SENDS_MAIL, settings.DEFAULT_FROM_EMAIL = True, "alerts@example.com"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("code", "delivered"), [(421, 1), (450, 1), (451, 1), (550, 0)])
def test_a_refused_recipient_is_tried_again_only_if_the_refusal_is_temporary(
    org, login, import_reviews, run, mail_server, code, delivered
):
    login(org)
    User.objects.update(email="ana@example.com")
    mail_server.refusals.append(code)
    import_reviews([{"hotel": "Inn", "date": str(days_ago(1)), "text": "We found bedbugs."}])
    run("score")
    send_due_mail()
    assert mail_server.refusals == mail_server.messages == []

    hour = dt.timedelta(hours=1)
    for _ in range(2):
        Alert.objects.update(mail_due_at=F("mail_due_at") - hour, mailed_at=F("mailed_at") - hour)
        send_due_mail()
    assert len(mail_server.messages) == delivered
    assert Alert.objects.get().mail_due_at is None
