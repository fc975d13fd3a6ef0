"""Finds the allowed input that costs the checker most."""

import tempfile
import time

from werkzeug.test import encode_multipart

from webapp import create_app

TEXTS = {
    "near prompts": "".join(f"Entr crd (1-13): 5 {n % 240}{'x' * 170}\n" for n in range(4999)),
    "many blocks": "$ ./a.out\nEnter card (1-13): 5\n" * 2499,
    "source": "int main() {" + "f(g(1, &a[2]), b);" * 11_000 + "}",
    "broken source": "int main() {" + "(<[ int * {" * 2000,
    "an error loop": "Enter card (1-13): 0\n"
    + "Error card must be between 1 and 13!\nEnter card: 0\n" * 2499,
    "a slip on every line": (
        "enter card (1-13): 9\nenter card (1-13): 9\ntotal(s): 18\nanother card (1:yes/0:no): 0\n"
        "enter dealer's total: 17\nyou won!!\nanother game (1:yes/0:no): 1\n"
    )
    * 714,
    "quotes": "Enter card (1-13): 5\n" + ('"' * 200 + "\n") * 4999,
}


def costliest_check():
    """Return the content type and the body of a request."""
    with tempfile.TemporaryDirectory() as folder:
        client, costs = create_app(folder).test_client(), []
        for text in TEXTS.values():
            boundary, body = encode_multipart({"transcript": text})
            kind, began = f"multipart/form-data; boundary={boundary}", time.perf_counter()
            if client.post("/check/", data=body, content_type=kind).status_code == 200:
                costs.append((time.perf_counter() - began, kind.encode(), body))
    return max(costs)[1:]
