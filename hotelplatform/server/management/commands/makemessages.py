from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also finds the templates of messages and errors, which are translated when shown."""

    xgettext_options = [
        *makemessages.Command.xgettext_options,
        "--keyword=Message",
        "--keyword=UserError",
        "--keyword=ModelFailed",
        "--keyword=ModelProcessLost",
        "--keyword=OtherTable",
        "--keyword=ReplyRefused",
        "--keyword=WrongKeyError",
    ]
