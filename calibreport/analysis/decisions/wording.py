"""Maps, thresholds and their failures, in words that every output shares."""

from collections.abc import Callable

from calibreport.analysis.decisions.results import Breach, ConfidenceMap, Guarantee
from calibreport.analysis.wording import whole
from calibreport.text import counted


def exact(share: float) -> str:
    """A risk or a threshold, which would be another one if it were rounded.

    >>> exact(0.05), exact(0.999999987)
    ('5%', '99.9999987%')
    """
    return f"{100 * share:.7f}".rstrip("0").rstrip(".") + "%"


def chance(corrected: float) -> str:
    """A corrected confidence, which never reads as certain.

    >>> chance(0.612), chance(0.9999), chance(0.001)
    ('61%', 'over 99.9%', 'under 1%')
    """
    if corrected < 0.005:
        return "under 1%"
    return "over 99.9%" if corrected >= 0.9995 else f"{whole(corrected)}%"


def reading(found: ConfidenceMap) -> str:
    """
    >>> reading(ConfidenceMap((0, 0.9, 1), (0.1, 0.61, 0.8), 0.9, tells_nothing=False))
    'when it says 90%, read 61%'
    """
    read = chance(found(found.typical))
    if found.tells_nothing:
        why = "it is surer when it is wrong" if found.backwards else "its confidence tells nothing"
        return f"whatever it says, read about {read}: {why}, so no map helps"
    return f"when it says {whole(found.typical)}%, read {read}"


def portion(share: float) -> str:
    return f"{whole(share)}%" if share >= 0.005 or share == 0 else "under 1%"


def beside(share: float, other: float) -> str:
    """A share, with a decimal place if it is near another that it is set against.

    >>> beside(0.054, 0.05), beside(0.31, 0.05)
    ('5.4%', '31%')
    """
    return f"{100 * share:.1f}%" if abs(share - other) < 0.02 else f"{whole(share)}%"


def where_it_says(stated: float | None) -> str:
    return "" if stated is None else f" where it says about {whole(stated)}%"


def promise(guarantee: Guarantee) -> str:
    """
    >>> promise(Guarantee(0.05, 0.9, 0.42, 0.031))
    'answers 42% of questions, at a confidence of 90% or more'
    >>> promise(Guarantee(0.05, None, 0, None, 1200))
    'no threshold holds yet: about 1,200 questions would be needed'
    """
    if guarantee.threshold is None:
        needed = guarantee.questions_needed
        more = f" yet: about {needed:,} questions would be needed" if needed else ""
        return f"no threshold holds{more}"
    share = portion(guarantee.share)
    if guarantee.threshold == 0:
        return f"answers {share} of questions, at any confidence"
    return f"answers {share} of questions, at a confidence of {exact(guarantee.threshold)} or more"


def failure(breach: Breach, names: Callable[[str], str] = str) -> str:
    """Words to follow "its" or a model's name with 's. `names` gives display names.

    >>> failure(Breach("m", "easy", None, "map", "hard", 1, 1, None, 0.9, 0.31))
    'map from easy expects 90% right on hard, but 31% are'
    """
    source, target = names(breach.benchmark), names(breach.fails_on)
    found = beside(breach.found, breach.promised)
    if breach.threshold is None:
        text = f"map from {source} expects {chance(breach.promised)} right on {target}"
        text += f"{where_it_says(breach.stated)}, but {found} are"
    else:
        text = f"threshold of {exact(breach.threshold)} keeps errors under {exact(breach.promised)}"
        text += f" on {source}, but on {target} they are {found}"
    others = breach.failures - 1
    return text + f" (it also fails on {counted(others, 'other benchmark')})" * (others > 0)
