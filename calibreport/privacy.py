"""Keep a machine's paths, credentials and a rubric's words out of what is published.

The patterns are compiled only when a name needs them, which few do.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from calibreport.text import as_name, cut

HIDDEN = "…"

_WORTH_A_LOOK = re.compile(
    r"[\s=:@\\%~$]|(?<![A-Za-z0-9])/|__|home/|Users/|[A-Za-z0-9]{16}|sk-|gh._|pat[-_]|xox|AIza|eyJ"
)
_LONGEST_FIELD = 1000
_NAME_LIKE = re.compile(r"[\w-]{1,40}(?:/[\w-]{1,40})?")  # A scorer may be "hle/json_judge".

_KEY_PREFIXES = (
    "hf_|api_org_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|gsk_|xai-|pplx-|r8_|nvapi-|fw_|csk-"
    r"|tgp_v1_|lsv2_|wandb_v1_|[spr]k_(?:live|test)_|ya29\."
)
_KEYS = rf"""(?x)(?<![A-Za-z0-9])(?:
    (?:{_KEY_PREFIXES})(?=[\w-]*?[A-Za-z0-9]{{16}})[\w-]+
    | (?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|sk-(?:proj|ant|or|svcacct|admin)-)[\w-]+
    | sk-(?=[A-Za-z0-9]{{8}})(?=[A-Za-z]*\d|[a-z]*[A-Z]{{2}}|\w{{16}})[\w-]+
    | sk-[A-Za-z]*\d{{3}}[\w-]* | A[KS]IA[A-Z0-9]{{16}} | AIza[\w-]{{20,}} | dapi[0-9a-f]{{32}}
    | eyJ[\w-]{{8,}}(?:\.[\w-]*){{0,2}}
)"""
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s,;&)\]}"']+)"""
_SCHEME_AND_KEY = rf"(?i)((?<![a-z])bearer[\s:=]+|authorization\W{{1,4}}(?:basic|token)\s+){_VALUE}"
_PASSWORD = r"pass(?:word|wd|phrase)?|pwd|secret"
_SETTING = rf"""(?ix)
    (?P<name>(?<![\w-])[\w-]*?(?:
        token|(?:api|access|secret|private|auth|account|subscription|license)[_ -]?key(?:_id)?
        |authorization|credentials?|cookie|signature|session_?id|password|secret
        |(?<![a-z])(?:{_PASSWORD}|key|auth|sig|pat)
    ))
    (?P<link>["']?\s*(?:=>?|:)\s*|\s+)
    (?P<value>{_VALUE})
"""
_PLAINLY_SECRET = r"api[_ -]?key|password|authorization|_(?:token|key|secret)|secret:\s"
_LOGIN_IN_URL = r"(?<=://)(?:[^\s/:@]*:(?!\d+/)\S*|[^\s/?#]*)@"
_LOGIN_AT_HOST = r"[\w.%+-]+:[^\s/@]+@(?=[\w.-]+(?:\.[a-z]{2,}\b|:\d)|localhost|\d+(?:\.\d+){3})"
_LOGIN_CUT_SHORT = r"(?<=://)[^\s/:@]*:[^\s/@]*…[0-9a-f]{8}$"

_QUERY = r"""[?#](?:(?!,\s*[\w-]+=)[^\s)\]}"'])*"""
_URL = rf"""(?i)(?:https?|wss?|grpcs?)://((?:\[[\w:]+\])?[^\s?#,)\]}}"']*)(?:{_QUERY})?"""
_BARE_QUERY = rf"(?<=[\w/])(?=\?[\w-]+=){_QUERY}"
_RANDOM_PART = r"(?<=/)(?=[A-Za-z]*\d)[A-Za-z0-9]{24,}(?![^/])"

_ROOT = r"""(?:
    (?:file:[/\\]*)?[A-Za-z]:(?!//)[/\\]+ | file:/+ | [A-Za-z][A-Za-z0-9+]+://+
    | (?:~[\w.-]*|\.\.?|\$\{?[A-Z_]+\}?|%\w+%)[/\\]+
    | \\\\(?:[?.]\\(?:[A-Za-z]:\\)?)? | [/\\]+(?=[^\s/\\][^/\\]*[/\\]+[^/\\])
    | (?=(?:home|Users)/[^/]+/)
)"""
# Alone or after its provider, as in "hf//home/me/model" and "python:/srv/a.py".
_WHOLE_PATH = rf"(?x)(?:[\w-]+[/:])??{_ROOT}"
_FOLDER = r"""[^/\\,;"|]*[^/\\,;"|\s:=(\['+@][/\\]+"""
_INNER_FOLDERS = rf"""(?x)
    (?:(?<![^\W_])(?<![)\]%.*!?])(?<!\+\+|C\#){_ROOT}(?:{_FOLDER})*
    | (?:(?<=pretrained=)|(?<=peft=)|(?<=path=)|(?<=dir=)|(?<=checkpoint=))(?:{_FOLDER}){{2,}}
    | (?:[\w.-]+\\+){{2,}}
    )(?=[^\s/\\,;"|)])
"""
_HOME = r"""(?ix)
    (?:\b[A-Z]:)? (?<![\w.-]) [/\\]+ (?:home|Users) [/\\]+ [^/\\,;"|)]+
    (?: [/\\]*(?=$|[,;"|)]) | [/\\]+(?=[\s']) )
"""
# lm-evaluation-harness spells a path with "__" for each slash.
_FLATTENED_FOLDERS = r"(?<!\w)__[^\s/]+__(?=[^\s/_])"


def public_name(name: str) -> str:
    """A model's, benchmark's, variant's or slice's name without its folders and credentials.

    The result depends on `name` alone, and not on the credentials in it.

    >>> public_name("/home/me/ckpt-900"), public_name("openai/gpt-4.1:free")
    ('ckpt-900', 'openai/gpt-4.1:free')
    >>> public_name("gpt-4 (api_key=hunter2)")
    'gpt-4 (api_key=…)'
    """
    if not _WORTH_A_LOOK.search(name):
        return name
    text = re.sub(_URL, lambda url: re.sub(_RANDOM_PART, HIDDEN, url[1]), without_secrets(name))
    text = re.sub(_BARE_QUERY, "", text)
    if re.search(r"(?i)%(?:2f|5c).*%(?:2f|5c)", text):
        text = re.sub(r"(?i)%(?:2f|5c)", "/", text)
    text = re.sub(_FLATTENED_FOLDERS, "", text)
    if re.match(_WHOLE_PATH, text):
        text = re.split(r"[/\\]", re.sub(_HOME, "/~", text).rstrip("/\\"))[-1]
    elif (shorter := re.sub(_INNER_FOLDERS, "", re.sub(_HOME, "~", text))) != text:
        text = f"{shorter} {checksum(name)}"
    return name if text == name else as_name(text) or HIDDEN


def public_names(names: Iterable[str]) -> dict[str, str]:
    """A stand-in for each of `names` that needs one. Names that differ get ones that differ."""
    names = sorted(set(names))
    shown = {name: public for name in names if (public := public_name(name)) != name}
    uses = Counter(shown.get(name, name) for name in names)
    for name in [name for name, public in shown.items() if uses[public] > 1]:
        marked = f"{shown[name]} {checksum(name)}"
        uses[marked] += 1
        # A checksum of a password would let it be guessed, so what is left is numbered.
        shown[name] = as_name(marked if uses[marked] == 1 else f"{marked} ({uses[marked]})")
    return shown


def public_field(name: str) -> str:
    """A dotted field name without paths, credentials, or inner keys that are text, not names."""
    top, *inner = public_name(cut(name, _LONGEST_FIELD)).split(".")
    kept = (part if _NAME_LIKE.fullmatch(part) else "*" for part in inner)
    return re.sub(r"\*(?:\.\*)+", "*", ".".join([top, *kept]))


def checksum(name: str) -> str:
    """A mark that tells `name` from others with its stand-in, and that outlasts a change of key."""
    return hashlib.sha256(without_secrets(name).encode(errors="replace")).hexdigest()[:8]


def without_secrets(text: str) -> str:
    """`text` without logins, keys and the values of settings that are named as secrets."""
    text = re.sub(f"{_LOGIN_IN_URL}|{_LOGIN_AT_HOST}", "", re.sub(_LOGIN_CUT_SHORT, HIDDEN, text))
    text = re.sub(_SCHEME_AND_KEY, rf"\1{HIDDEN}", text)
    kept, start = [], 0
    # A harmless match may overlap a secret, as in "answer key token=...", so each is tried.
    while found := re.compile(_SETTING).search(text, start):
        is_secret = _is_secret(found["name"].lower(), found["link"], found["value"])
        kept.append(text[start : found.start("value")] + HIDDEN * is_secret)
        start = found.end() if is_secret else found.start("value")
    return re.sub(_KEYS, HIDDEN, "".join([*kept, text[start:]]))


def _is_secret(name: str, link: str, value: str) -> bool:
    bare = value.strip("\"'")
    if bare.lower() in ("", "true", "false", "none", "null", "bearer", "basic", "token"):
        return False
    if re.search(r"(?:[be]os|pad|unk|stop|end|start|max|min|per|sep|think\w*)[_-]token$", name):
        return False
    is_set = "=" in link or link[0] in "\"'" or (name.startswith("--") and link.isspace())
    if is_set or (":" in link and re.search(_PLAINLY_SECRET, name + link)):
        return not (name == "pass" and bare.isdigit())
    # In "per-token: mean" and "secret:7b" these are ordinary words.
    pieces = re.findall(r"[A-Za-z0-9]{6,}" if ":" in link else r"[A-Za-z0-9]{16,}", bare)
    return any(not piece.isalpha() and not piece.isdigit() for piece in pieces)
