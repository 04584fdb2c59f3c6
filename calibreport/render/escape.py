"""Keep users' text as text in Markdown, LaTeX, scripts, spreadsheets and file names."""

import re
import unicodedata
from functools import lru_cache

from calibreport.text import clean

JOINER = "\u2060"

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#](?![\w.])|(?<=\s)#+$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
# A backslash does not stop GitHub from linking @name, #1, GH-1, a URL or :emoji:.
_GITHUB_LINKS = re.compile(r"@|#(?=\w)|\bGH(?=-\d)|\bwww(?=\.)|:(?=//|[\w+-]+:)", re.IGNORECASE)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "|": r"\textbar{}"}
    | {"<": "$<$", ">": "$>$", "−": "$-$", "·": r"$\cdot$", "–": "--"}
    | {'"': r"\texttt{\char34}", "≤": r"$\leq$"}
    | {chr(code): f"$\\{name}$" for code, name in enumerate(_GREEK.split(), ord("α"))}
    | {"ο": "o"}
    | {"≥": r"$\geq$", "→": r"$\to$", "†": r"\dag{}", "[": "{[}", "*": "{*}"}
)


@lru_cache(maxsize=4096)
def markdown(text: str) -> str:
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", clean(text)))
    return _GITHUB_LINKS.sub(rf"\g<0>&#{ord(JOINER)};", escaped)


def latex(text: str) -> str:
    return text.translate(_LATEX)


def script(code: str) -> str:
    """Code for a <script> element, which either of these would end or derail, even in a string."""
    return re.sub(r"<(?=!--|/[sS][cC][rR][iI][pP][tT])", r"\\x3c", code)


def spreadsheet(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


class Slugs:
    """Distinct names that are safe in a path, a URL and an id, on any file system."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def __call__(self, text: str) -> str:
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
        slug = stem = re.sub(r"[^a-z0-9]+", "-", plain)[:60].strip("-") or "section"
        number = 1
        while slug in self._taken:
            number += 1
            slug = f"{stem}-{number}"
        self._taken.add(slug)
        return slug
