"""Who may read the page: a browser on this machine that holds this launch's token."""

import re
from secrets import compare_digest

from starlette.requests import Request

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",  # An erasure could not reach the browser's cache.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

# Any port, so that a tunnel works. The name is what gives away a site that was rebound to loopback.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)


def objection(request: Request, given: str, token: str) -> tuple[int, str] | None:
    """The status and the reason with which a request is refused, if it is."""
    host = request.headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return 403, "This page answers only at 127.0.0.1 and localhost."
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "This page does not answer other sites."
    if not compare_digest(given.encode(), token.encode()):
        return 403, "The token is missing or out of date. Open the address that `ruflo ui` printed."
    if request.method not in ("GET", "HEAD"):
        return 405, "This page only reads."
    return None
