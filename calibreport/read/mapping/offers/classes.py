"""Labels with probabilities, which give both the grade and the confidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from calibreport.grouping import grouped
from calibreport.read.mapping import words
from calibreport.read.mapping.inference.positive import AGAINST, opposites_in, positive_among
from calibreport.read.mapping.offers.confidences import may_be_a_share, scales_of
from calibreport.read.mapping.offers.guess import Guess, Odds
from calibreport.read.mapping.offers.profiles import ROWS_TO_TELL, Profile, agreement, correlation
from calibreport.read.mapping.offers.spelling import in_order, respellings
from calibreport.read.mapping.offers.vectors import Vector
from calibreport.read.mapping.patterns import splits
from calibreport.read.mapping.roles import is_altered, role_of
from calibreport.text import listed

_TELLING = 0.3
"""The correlation or agreement from which a field with no telling name may be the label."""
_MOST_LABEL_FIELDS = 30
_OF_A_SHARE = words.BELIEF | {"score"}


def class_guesses(profiles: Sequence[Profile], vectors: Sequence[Vector]) -> Iterator[Guess]:
    parts = {name for vector in vectors for name in vector.fields}
    own = [each for each in profiles if not (each.is_in_list or each.structures)]
    labels = sorted(filter(_may_be_the_label, own), key=lambda each: not _is_named(each))
    if any(each.says(words.TRUTH) for each in labels):
        labels = [each for each in labels if each.says(words.EXPECTED)]
    probabilities = list(filter(may_be_a_probability, own))
    shares = [each for each in probabilities if each.name not in parts]
    groups = _alike([each for each in shares if not is_altered(each.name)])
    for label in labels[:_MOST_LABEL_FIELDS]:
        # A label that is named after one probability, as p_win_outcome is, goes with no other.
        if twins := [each for each in probabilities if label.name.startswith(f"{each.name}_")]:
            for guess in _with_shares(label, [max(twins, key=lambda each: len(each.name))]):
                yield guess._replace(odds=guess.odds + Odds.PLAIN)
            continue
        for vector in vectors:
            yield from _with_vector(label, vector)
        for share in shares:
            yield from _with_shares(label, [share])
        for group in groups:
            together = _with_shares(label, group)
            yield from (each._replace(odds=each.odds + Odds.POSSIBLE) for each in together)


def _alike(shares: Sequence[Profile]) -> list[list[Profile]]:
    """Several models' probabilities have the same word for it, or names that fit one pattern."""
    parts = ((each, before, after) for each in shares for before, _, after in splits(each.name))
    by_pattern = grouped(((before, after), each) for each, before, after in parts if before + after)
    by_word = [[each for each in shares if each.says({word})] for word in sorted(_OF_A_SHARE)]
    groups = [*by_word, max(by_pattern.values(), key=len, default=[])]
    return [group for group in groups if len(group) > 1]


def _is_named(label: Profile) -> bool:
    return label.says(words.EXPECTED | {"answer", "class"}) and not label.says(words.OWN)


def _may_be_the_label(field: Profile) -> bool:
    if not field.words or field.says(words.PREDICTED | words.GRADE - {"correct"}):
        return False
    role = role_of(field.name).role
    is_an_outcome = field.is_flag and _is_named(field) and role != "correct"  # As in p_win_outcome.
    return is_an_outcome or not (role or field.says(words.BELIEF))


def may_be_a_probability(field: Profile) -> bool:
    if len(field.words) < 2 or not field.is_numeric or not may_be_a_share(field):
        return False
    return any(scales_of(field)) and not (field.says(words.CONFIDENCE) and _is_never_low(field))


def _is_never_low(share: Profile) -> bool:
    """As the confidence in the likelier of two answers is."""
    is_high = share.lies_within(0.5, 1) or share.lies_within(50, 100)
    return is_high and len(share.values) >= ROWS_TO_TELL


def _share_odds(share: Profile) -> float:
    if is_altered(share.name):
        return Odds.FAINT
    return Odds.LIKELY if share.says(_OF_A_SHARE - words.CONFIDENCE) else Odds.POSSIBLE


def _with_vector(label: Profile, vector: Vector) -> Iterator[Guess]:
    likeliest = Profile(vector.name, vector.likeliest())
    kappa = agreement(likeliest, label)
    if not (_is_named(label) or kappa > _TELLING) or len(label.words) > len(vector.classes):
        return
    odds = 2 * Odds.PLAIN if _is_named(label) else Odds.PLAIN
    meaning = f"{label.name} is the true class, and {vector.name} the probability of each"
    options = {"field": {"label": label.name, "probabilities": vector.name}, **vector.scale}
    if set(label.words) <= set(vector.classes) or len(label.texts) != len(likeliest.texts):
        yield Guess(odds + kappa, vector.name, meaning, options)
    elif vector.classes[0] == "0":  # A position cannot be renamed, so the labels are.
        for renaming in _positions(label, likeliest, vector.classes):
            meaning_here = f"{meaning}, in the order {listed(renaming, 4)}"
            yield Guess(odds, vector.name, meaning_here, {**options, "rename": renaming})
    else:
        pairs = Counter(filter(all, zip(likeliest.texts, label.texts, strict=True)))
        for how, respelling in respellings(pairs):
            yield Guess(odds, vector.name, f"{meaning}, where {how}", {**options, **respelling})


def _positions(label: Profile, likeliest: Profile, places: Sequence[str]) -> list[dict[str, str]]:
    """The labels in sorted order, and in the order in which they most often meet the positions."""
    orders = [dict(zip(in_order(label.words), places, strict=False))]
    pairs = Counter(filter(all, zip(label.texts, likeliest.texts, strict=True)))
    for _, options in list(respellings(pairs))[:1]:
        met = dict(sorted(options["rename"].items(), key=lambda item: int(item[1])))
        if met != orders[0] and len(met) == len(label.words):
            orders.append(met)
    return orders


def _with_shares(label: Profile, shares: Sequence[Profile]) -> Iterator[Guess]:
    """One probability, or one for each of several models, that a label is the positive one."""
    share, names = shares[0], [each.name for each in shares]
    pair = label.words if len(label.words) == 2 else _commonest_pair(label)
    if not pair:
        return
    options: dict[str, Any] = {
        "field": {"label": label.name, "probabilities": names if names[1:] else share.name},
        **next(scales_of(share))[0],
        **({} if len(label.words) == 2 else {"where": {label.name: list(pair)}}),
    }
    plain = positive_among(pair, share.name)
    for positive in pair:
        rise = correlation(label.equals(positive), share.numbers)
        is_offered = rise > -AGAINST if positive != plain and plain else rise >= AGAINST
        odds = _label_odds(label, share, positive, rise)
        if is_offered and odds is not None:
            verb = "are each" if names[1:] else "is"
            meaning = f"{listed(names, 3)} {verb} the probability that {label.name} is {positive}"
            given = {} if positive == plain else {"positive": positive}
            odds += _share_odds(share) + rise
            yield Guess(odds, share.name, meaning, {**options, **given})


def _commonest_pair(label: Profile) -> Sequence[str]:
    """Yes and no, where most rows have one of them and the rest were annulled or not binary."""
    pair = opposites_in(label.words) if _is_named(label) else ()
    return pair if 2 * sum(map(label.texts.count, pair)) > len(label.values) else ()


def _label_odds(label: Profile, share: Profile, positive: str, rise: float) -> float | None:
    is_positive, is_high = label.equals(positive), np.where(share.numbers >= 0.5, 1.0, 0.0)
    is_its_own_prediction = correlation(is_positive, is_high) == 1
    is_never_low = _is_never_low(share)
    if _is_named(label):
        return Odds.FAINT if is_its_own_prediction or is_never_low else Odds.PLAIN
    if is_its_own_prediction or is_never_low or is_altered(label.name):
        return None
    is_in_name = share.says(set(words.words_of(label.name)) - words.FILLER | {positive})
    if label.says(words.FAILURE | words.OUTCOME) or share.says(words.CONFIDENCE):
        return Odds.FAINT if rise > _TELLING else None
    is_likely = is_in_name or rise > _TELLING or (label.is_flag and share.says(words.BELIEF))
    return Odds.POSSIBLE if is_likely else None
