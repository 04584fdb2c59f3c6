"""What follows a confidence label → a value, but only if the whole of it has a known form."""

import re
import unicodedata

from calibreport.read.values.numbers import Form, to_number

Amount = tuple[float, int]
"""A number and its `Form`."""

UNREADABLE: Amount = (0, Form.UNREADABLE)
SILENT: Amount = (0, Form.SILENT)
NUMBER = r"(?>\d{1,4}(?:[.,]\d+)?|\.\d+)"
PERCENT = r"(?:%|per ?cent\b|pct\b)"
ROUGHLY = r"(?:[~≈] ?|(?:about|around|roughly|approximately|approx\.?|circa|only|maybe|say) )"

_SAME_MARK = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\ufe0f\u200e\u200f\u00ad“”‘’「」")
    | {"٪": "%", "٫": ".", "。": ". ", "、": ",", "∼": "~", "⁄": "/", "【": "[", "】": "]"}
)
_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")
_STRUCK_OUT = re.compile(r"~~[^~]{1,20}~~|<(s|del)>[^<]{1,20}</\1>")
# Commands and tags that only set type. Others, such as \ge and \pm, change what is said.
_TYPESETTING = re.compile(
    r"\\(?:boxed|fbox|text(?:bf|it|rm|tt)?|math(?:bf|rm|it|sf)|bf|large|displaystyle|approx|sim)\b"
    r"|\\[,;:! ()\[\]]|\\(?=%)|\\+$|&nbsp;"
    r"|</?(?:b|i|u|p|em|strong|span|div|li|h\d|td|th|tr|code|value|score|br ?/?)(?: [^<>]*)?>"
)
_MARKS = b"*`$\"'{}"

_GRADE = (
    r"(?:(?:very|fairly|quite|extremely|pretty|moderately|highly|somewhat|relatively) )?"
    r"(?:high|medium|moderate|low|confident|certain|uncertain|sure|unsure)"
)
_OUT_OF = r"(?:/|out of|of|in|sur|von|de|su)"
_WORDS_BEFORE = (
    rf"(?:{_GRADE}(?:(?:-| to |/){_GRADE})?(?: confidence)?(?:[,.:;]| -(?= )| at)? ?)?"
    rf"(?:i ?a?m |id say )?(?P<opening>[(\[] ?)?{ROUGHLY}*"
)
_VALUE = re.compile(
    r"[^\w(\[<>≤≥±.,+\\-]*+(?:- )?"  # Emoji, or a bullet
    rf"(?:(?=\d)|{_WORDS_BEFORE})(?P<number>{NUMBER}) ?"
    rf"(?:(?P<percent>{PERCENT})|{_OUT_OF} ?(?P<top>{NUMBER})(?P<top_percent> ?%)?)?+"
    r"(?(opening) ?[)\]]?) ?"
)
# With any other number below the line, it is odds (60/40) or a choice of two values (85/90).
_TOPS = (1, 2, 3, 4, 5, 10, 20, 100, 1000)
_SCALE = re.compile(
    r"(?:(?<![\d.])[01](?:\.0+)? ?%? ?(?:-|to|and|~|\.\.|,| )"  # 0 to 10
    r"|out of|/|scale of(?! [01]\b)"
    r"|^0%? ?=[^,]*,(?=.*= ?(?:\w+ly )?(?:certain|sure)))"  # 0 = a guess, 10 = certain
    r" ?(\d+)(?:\.0+)?(?![.,]?\d)|(\d+)-point"
)
_END = re.compile(
    r"[^\w%‰°+<>=/±×?~-]*+(?:$|</)"  # Only marks that say nothing of a number
    r"|[.!;] (?=\D)|[)\]][.,:]? "  # The end of the sentence or bracket
    r"|\||, ?\w[\w ]{0,30}:"  # The next cell or label
)
_REMARK = re.compile(
    r"[(\[#]|[,;:] |- ?(?=[a-z])|- |(?:because|since|as|due|given|based|that|for|in|confident"
    r"|confidence|sure|certain|likely|though|although|but|considering|with)\b"
    r"|(?:explanation|reason\w*|rationale|justification|(?:exact |final )?answer) ?:"
)
_CHANGES_THE_VALUE = re.compile(
    r"\W*+(?:(?:or|to|and|if|unless|max|maximum|min|minimum|actually|no|wait|make that)\b"
    r"(?! [a-z]+ [a-z])"  # Such a word, unless a sentence follows
    r"|at (?:most|least|best|worst)|or (?:more|less|higher|lower)|(?:upper|lower) bound"
    r"|(?:for |in |that )?(?:option |choice )?[a-j][,;)]? ?\d"  # "for A, 30% for B"
    rf"|{NUMBER}[ )\]]*$|(?:confidence |credible )?interval|ci\b"
    r"|that (?:it|this|i|my answer)(?: is|s| am|m) (?:wrong|incorrect|not))"
)
IDLE_REMARK = re.compile(rf"% \((?!(?i:{_CHANGES_THE_VALUE.pattern}))[^\d\n.]*+\.?\)?$")
"""After a percentage, a closing remark that has no bearing on it."""

_OTHER_VALUE = re.compile(
    rf"(?<![\d.])(?:(?P<percent>{NUMBER}) ?{PERCENT}|(?P<fraction>0?\.\d+)|(?P<tenths>\d+)/10\b)"
)
_SECOND_THOUGHT = re.compile(
    r"\b(?:actually|maybe|perhaps|possibly|revis\w+|rather|say|make that|more like|closer to"
    r"|(?:down|up|drop\w*|lower\w*|rais\w+|reduc\w+|fall\w*|ris\w+)(?: \w+)? to|or|otherwise"
    r"|else|now|really) (?:about |only |just )?\.?\d"
)
_DIGIT = re.compile(r"\d")
_NOT_CERTAIN = re.compile(r"(?:not|than|of|from|cant|cannot|never|prevents?)(?: [a-z]+){0,3} $")


def plain(text: str) -> str:
    """A short text in lower case, with no Markdown, LaTeX, quotes or variants of a character."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SAME_MARK)
    text = text.lower()
    if "\\" in text or "<" in text or "&" in text or "~~" in text:
        text = _STRUCK_OUT.sub("", _FRACTION.sub(r"\1/\2", text))
        text = _TYPESETTING.sub(lambda found: "" if found[0] == "\\" else " ", text)
    text = text.encode(errors="replace").translate(None, _MARKS).decode().replace("_", " ")
    return " ".join(text.split()) if "  " in text or not text.isprintable() else text.strip()


def scale_top(text: str) -> float | None:
    """The top of the scale that words such as "0-10" or "in %" name."""
    if scale := _SCALE.search(text):
        return float(scale[1] or scale[2])
    return 100 if re.fullmatch(r"\W*(?:in |as a )?(?:%|percent(?:age)?|pct)\W*", text) else None


def read_amount(text: str, top: float | None = None) -> Amount:
    """The value in `plain` text. `top` is the top of the scale, if the label names one."""
    if not (value := _VALUE.match(text)):
        return UNREADABLE
    written, rest = value["number"], text[value.end() :]
    number = to_number(written)
    if value["percent"]:
        amount = number / 100, Form.SHARE
    elif value["top"]:
        top = to_number(value["top"])
        if top not in _TOPS or (value["top_percent"] and top != 100):
            return UNREADABLE
        amount = number / top, Form.SHARE
    else:
        return _bare(written, rest, top)
    return amount if amount[0] <= 1 and _stands(amount[0], rest) else UNREADABLE


def _bare(written: str, rest: str, top: float | None) -> Amount:
    number, is_whole = to_number(written), written.isdigit()
    is_list_item = is_whole and number <= 10 and rest[:1] in (".", ")") and rest[1:].strip(" ,])")
    is_cut_off = number == 0 and is_whole and rest in (".", ",")
    has_thousands = written[-4:-3] == "," and number >= 1
    if is_list_item or is_cut_off or has_thousands:
        return UNREADABLE
    if named := rest and re.match(r"[(\[,]? ?(?:on |using |from )?[^()\[\]]{1,40}[)\]]?", rest):
        words = named[0]
        if ("scale" in words or words[0] in "([") and (found := scale_top(words)):
            top, rest = found, rest[named.end() :].lstrip()
        elif "scale" in words or "out of" in words:
            return UNREADABLE
    if top is not None:
        # "0.8" out of 100 is more likely a slip of scale than under 1%.
        if not 0 < top >= number or (top == 100 and 0 < number < 1):
            return UNREADABLE
        return (number / top, Form.SHARE) if _stands(number / top, rest) else UNREADABLE
    counts_something = is_whole and number <= 10 and rest[:1].isalpha()
    if counts_something or not _stands(number / 100 if number > 1 else number, rest):
        return UNREADABLE
    return number, Form.ONE_POINT_ZERO if number == 1 and not is_whole else Form.BARE


def _stands(share: float, rest: str) -> bool:
    """Whether the rest of the line is nothing, or a remark that leaves the value as it is."""
    if not rest or _END.match(rest):
        return True
    if not _REMARK.match(rest):
        return False
    remark = rest.partition(". ")[0]
    if not _DIGIT.search(remark):
        return not _CHANGES_THE_VALUE.match(remark)
    others = list(_OTHER_VALUE.finditer(remark))
    if len(others) == 1 and _share(others[0]) == round(share, 6) and len(remark) < 12:
        return True  # As in "0.85 (85%)".
    if _CHANGES_THE_VALUE.match(remark) or _SECOND_THOUGHT.search(remark):
        return False
    return all(_is_harmless(other, share) for other in others)


def _is_harmless(other: re.Match[str], share: float) -> bool:
    """Whether a number in a remark is this value, its remainder, or no confidence at all."""
    before = other.string[: other.start()]
    if before.count(" ") > 3 and not other["percent"]:
        return True
    if _share(other) == 1 and _NOT_CERTAIN.search(before):
        return True
    is_remainder = _share(other) == round(1 - share, 6) and len(other.string) > other.end() + 8
    return is_remainder or _share(other) == round(share, 6)


def _share(other: re.Match[str]) -> float:
    kind = other.lastgroup or ""
    return round(to_number(other[kind]) / {"percent": 100, "tenths": 10}.get(kind, 1), 6)
