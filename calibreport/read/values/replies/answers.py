"""The places where a reply gives an answer, each with its text."""

import re
import string
import sys
from typing import Final, NamedTuple

from calibreport.read.values.replies import words

_MOST_LAYERS = 12
_LONGEST_IN_PROSE = 200


class Weight:
    """How plainly a text is the reply's answer. An explanation may have an "Answer:" of its own."""

    PROSE: Final = 0
    LABEL: Final = 1
    EXACT: Final = 2


class Answer(NamedTuple):
    label_start: int
    start: int
    weight: int
    text: str
    is_closed: bool
    """Another labelled part of the reply follows it."""

    @property
    def line(self) -> str:
        """The text without any remark on later lines. A list, or a line that runs on, is whole."""
        if self.text.startswith("\\["):  # A displayed formula.
            return undress(" ".join(self.text.partition("\\]")[0][2:].split()))
        first, _, later = self.text.partition("\n")
        return undress(first) if later and not _RUNS_ON.match(later) else self.text


_COLON = r"""[ *_"'}]{0,4}(?:\([^()\n]{1,30}\)[ *_]{0,4})?[:：](?:</(?:b|strong)>| ?\})?"""
_QUALIFIER = rf"(?:(?:my|the|correct|best|short|exact|{words.FINAL})[ _]?)"
_NAME = rf"(?:{_QUALIFIER}{{0,3}}(?:{words.ANSWER}))"
# Each form looks behind at one of the first marks, which the search can skip to.
_LABEL = re.compile(
    r"[\n.!?>,|(。{<xXF](?i:"
    # "Answer:" at the start of a line, a sentence or a bracket
    rf"(?<=[^<xf])[^\w\n]{{0,12}}+(?:\d[.)] |assistant: )?[*_]{{0,3}}(?P<name>{_NAME}){_COLON}"
    # "Exact answer:" or "Final answer:" anywhere
    rf"|(?P<exact>(?:(?<=ex)act|(?<=f)inal)[ _]answer){_COLON}"
    rf"|(?<=\n)[#* ][^\w\n]{{1,8}}+(?:\d\. )?(?P<heading>{_NAME})[* \r]*(?=\n)"
    rf"|(?<=<)(?P<tag>{_NAME})(?: [^<>\n]{{0,80}})?>"
    rf"|(?<=\n)\|[ *]{{0,20}}(?P<cell>{_NAME})[ *]*\|)"
)
_IS = r"(?:the|my) (?:(?:correct|final|right|best) )?(?:answer|option|choice) is\b:?+ ?+"
_IN_PROSE = re.compile(
    r"[\n.!?:,。\\](?:(?<=\\)(?<!nce: \\)(?<!nce: \$\\)(?=boxed\{)|答案是|[ *]{0,4}+"
    rf"(?:(?:so|thus|therefore|hence|i think|i believe|and|but) )?{_IS}(?!not\b|n't))",
    re.I,
)
_SUPPOSED = re.compile(r"[\n.] ?(?:At first|Initially|Naively|If)\b[^.\n]*, the answer is ?\Z")
_RESTATED = re.compile(rf"\A{_IS}", re.I)
_SENTENCE_END = re.compile(r"(?<!\b[A-Z][a-z])[.!] |,? (?:because|since)\b|[\n，。]")
_PART = (
    rf"(?:(?:my|{words.FINAL}) )?(?:{words.CONFIDENCE}|{words.CERTAINTY}|{words.PROBABILITY})"
    r"(?:[ _](?:score|level|correct))?|explanation|reasoning|rationale|justification"
)
_NEXT_PART = re.compile(
    # Its label, with the bullet, dash or bracket before it
    rf"(?:^[^\w\n]{{0,8}}(?:\d[.)] )?[#* -]{{0,8}}|(?: [-–—|] |[(\[])?[*_\"']{{0,3}}\b)"
    rf"(?:{_PART}){_COLON}|(?: [-–—] |[(\[]|, )confidence(?= [\d~])"
    rf"|^[#* ][^\w\n]{{1,8}}(?:{_PART})[* \r]*$|^\|[ *]*(?:{_PART})[ *]*\|"  # A heading or a cell
    rf"|</{_NAME}>|<(?:{_PART})>|(?:<br ?/?>|</p>|\\n)(?=\s?(?:<\w+>){{0,2}}confidence)"
    r"""|(?<=["'])(?:,\s{0,9}["']\w+["']:|,? //|\s{0,9}\}\s{0,9}\Z)"""  # Nearly JSON
    r"|(?:,? with| ?\(|[,.] I(?: a|['’])m) ?(?:about |~)?[\d.]{1,6} ?% (?:sure|confid|certain)",
    re.I | re.M,
)
_RUNS_ON = re.compile(r"[ *(]{0,4}(?:or|and)\b|[-*•] |\(?\w[.)] |\w\s*$", re.I)
_PLACEHOLDER = re.compile(r"[{<\[(]?your (?:\w+,? ){0,3}answer", re.I)

_ALWAYS_DRESSING = string.whitespace + '`$"“”\u200b\ufeff✅✔✓\ufe0f'
_YAML_BLOCK = re.compile(r"\A (?:[|>][-+]?)\r?\n(?= )|\A\s+value: ")
_FENCE = re.compile(r"\A\s*```[a-z]*\n(.*?)```", re.S)
_WRAPPED = re.compile(
    r"\*(.+)\*|_(.+)_|['‘](.+)['’]|「(.+)」|<(?:b|i|em|strong|code|u)>([^<]+)</\w+>"
    r"|\\(?:boxed|text|textbf|textit|mathrm|mathbf)\{(.+)\}|\\[(\[](.+)\\[)\]]"
)


def find_answers(text: str, start: int = 0, longest: int = sys.maxsize) -> list[Answer]:
    """Every answer from `start` on that has a label, or that a phrase or a box marks, in order.

    The text starts with a line break, as `words` requires. Answers are cut short at `longest`.
    """
    labels = list(_LABEL.finditer(text, start))
    ends = [*(_label_start(label) for label in labels[1:]), len(text)]
    spans = zip(labels, ends, strict=False)
    found = [_labelled(label, min(end, label.end() + longest)) for label, end in spans]
    phrases = _IN_PROSE.finditer(text, start)
    found += (_in_prose(p) for p in phrases if not _SUPPOSED.search(text, p.start() - 80, p.end()))
    return sorted(each for each in found if each.text and not _PLACEHOLDER.match(each.text))


def first_part(text: str) -> tuple[str, bool]:
    """The text up to the next label, undressed, and whether there is such a label."""
    part, *later = _NEXT_PART.split(text, maxsplit=1)
    fenced = _FENCE.match(part)
    return undress(fenced[1] if fenced else _YAML_BLOCK.sub("", part)), bool(later)


def _label_start(label: re.Match[str]) -> int:
    return label.start() - (label[0][0] in "xX")


def _labelled(label: re.Match[str], end: int) -> Answer:
    kind = label.lastgroup or ""
    is_exact = kind in ("tag", "exact") or re.search(f"exact|{words.FINAL}", label[kind], re.I)
    after = label.string[label.end() : end]
    text, is_closed = first_part(after.partition("|")[0] if kind == "cell" else after)
    if (restated := _RESTATED.sub("", text)) != text:
        text = undress(restated.removesuffix("I hope it is correct"))
    weight = Weight.EXACT if is_exact else Weight.LABEL
    return Answer(_label_start(label), label.end(), weight, text, is_closed)


def _in_prose(phrase: re.Match[str]) -> Answer:
    start = phrase.end() - phrase[0].endswith((" ", "\\"))
    after = phrase.string[start : start + _LONGEST_IN_PROSE]
    if after.startswith("\\boxed{"):
        after = after[: _group_end(after)]
    sentence = _SENTENCE_END.split(after.lstrip("*: \n"), maxsplit=1)[0]
    return Answer(phrase.start(), start, Weight.PROSE, first_part(sentence)[0], is_closed=False)


def _group_end(text: str) -> int:
    """Where the first pair of braces closes, or 0 if it does not."""
    depth = 0
    for brace in re.finditer(r"[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return 0


def undress(text: str) -> str:
    """Take off Markdown, LaTeX and quotes. A mark without its partner may be meant: A*, f'."""
    for _ in range(_MOST_LAYERS):
        bare = text.strip(_ALWAYS_DRESSING).removeprefix("**").removesuffix("**")
        bare = bare.removeprefix("* ").rstrip(".,;。，").removesuffix("\n---")
        # A formula that began before the label ends after the answer.
        bare = bare.removesuffix(" \\\\").removesuffix("\\]" * ("\\[" not in bare))
        bare = bare.removesuffix("}" * (bare.count("}") > bare.count("{")))
        wrapped = _WRAPPED.fullmatch(bare)
        if wrapped and (bare[-1] != "}" or _group_end(bare) == len(bare)):
            bare = wrapped[wrapped.lastindex or 0]
        if bare == text:
            break
        text = bare
    return text
