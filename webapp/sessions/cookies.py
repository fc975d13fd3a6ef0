"""The cookie's value: a random id that shows, without the database, that this server issued it."""

import base64
import hashlib
import hmac
import secrets

_RANDOM_LENGTH = 22  # Characters, which hold 128 random bits.
_SIGNATURE_LENGTH = 21


def issue(key: str) -> str:
    """Return a new id."""
    random_part = secrets.token_urlsafe(16)
    return random_part + _signature(random_part, key)


def was_issued(cookie: str, key: str) -> bool:
    """Say whether an id comes from `issue`. No other is ever given a place in the database."""
    random_part, signature = cookie[:_RANDOM_LENGTH], cookie[_RANDOM_LENGTH:]
    return hmac.compare_digest(signature.encode(), _signature(random_part, key).encode())


def player_id(cookie: str) -> str:
    """Return an id as the database knows it: hashed, so that a backup holds no cookie."""
    return hashlib.sha256(cookie.encode()).hexdigest()


def csrf_secret(cookie: str) -> str:
    """Return the secret behind a browser's CSRF tokens, which only its cookie can tell."""
    return hashlib.sha256(f"csrf:{cookie}".encode()).hexdigest()


def _signature(random_part: str, key: str) -> str:
    """Sign the random part of an id."""
    digest = hmac.digest(key.encode(), f"cookie:{random_part}".encode(), "sha256")
    return base64.urlsafe_b64encode(digest).decode()[:_SIGNATURE_LENGTH]
