"""Encrypts the secrets that must be read again, under a key that no database or backup holds.

Store what `encrypt` returns, and add its column to `hooks.SECRET_COLUMNS`. The key file has a
key on each line: the first encrypts, and all decrypt.
"""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings

from mlcore.errors import UserError
from mlcore.files import atomic_write

PREFIX = "encrypted:"


class WrongKeyError(UserError):
    pass


def encrypt(text: str) -> str:
    return PREFIX + _cipher(read_keys(settings.KEY_FILE)).encrypt(text.encode()).decode()


def decrypt(stored: str, keys: Sequence[bytes] = ()) -> str:
    """Decrypt with `keys`, or else with the installation's."""
    try:
        cipher = _cipher(keys or read_keys(settings.KEY_FILE))
        return cipher.decrypt(stored.removeprefix(PREFIX)).decode()
    except InvalidToken:
        raise WrongKeyError(
            "A stored secret was encrypted with another key than {key_file}.",
            key_file=settings.KEY_FILE,
        ) from None


def is_encrypted(stored: object) -> bool:
    return isinstance(stored, str) and stored.startswith(PREFIX)


def can_decrypt(stored: str, keys: Sequence[bytes] = ()) -> bool:
    try:
        decrypt(stored, keys)
    except WrongKeyError:
        return False
    return True


def read_keys(path: Path) -> list[bytes]:
    if not (keys := path.read_bytes().split()):
        raise UserError("The key file {path} is empty. Put its copy back, or delete it.", path=path)
    return keys


def adopt_keys(keys: Sequence[bytes]) -> None:
    """Encrypt with these keys from now on. The present keys stay, for older backups."""
    path = settings.KEY_FILE.resolve()
    with atomic_write(path) as file:
        file.write(b"\n".join(dict.fromkeys([*keys, *read_keys(path)])))


def _cipher(keys: Sequence[bytes]) -> MultiFernet:
    digests = (hashlib.sha256(key).digest() for key in keys)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(digest)) for digest in digests])
