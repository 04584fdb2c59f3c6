"""The words in a field's name, and what they say about it."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache

# A word ends at punctuation, at a change of case, and where letters meet digits.
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


GRADE = _set(
    "correct corrects iscorrect correctness correctnesses grade grades verdict acc accuracy "
    "accuracies"
)
OUTCOME = _set("passed pass success score ok hit em")
"""It may be a grade, or say that something else went well."""
RESULT = _set("right match matched solved result status judge judgment judgement mark reward")
"""No grade is assumed from these, but one is suggested."""
TWO_FACED = _set("correct verdict grade")
"""As a whole name, it may also be the key or the prediction."""
CONFIDENCE = _set("confidence confidences conf confs")
PROBABILITY = _set("probability probabilities prob probs proba p")

FILLER = _set("is was answer score level value pct percent percentage")
"""Beside a role's word, these add nothing."""
KEY = _set("answer answers ans option choice label letter index idx key class response output")
"""After "correct", these make it the answer key."""
PROSE = _set("reason reasons reasoning explanation rationale justification comment text prompt")
COST = _set("time latency duration seconds sec ms elapsed cost price tokens length len")
COUNT = _set("n num count total")
_ALTERING = _set(
    "not non no never format formatted formatting parse parsed parsing syntax json schema valid "
    "threshold cutoff interval ci low high lower upper bound target has missing found present "
    "imputed mean avg average median std var sum min required rate ratio running cumulative "
    "any all bin bucket rank gap error diff delta ece auroc auc "
    "http api call tool retrieval retrieved ocr asr language human annotator"
)
ALTERING = _ALTERING | COST | COUNT
"""A negation, a check on format, a threshold, an interval, a statistic or another subject."""

NEUTRAL_PLACES = _set(
    "result results output outputs response completion generation prediction pred answer outcome "
    "eval evaluation metric metrics score scores parsed model llm provider request data record row "
    "run config args settings params parameters experiment info meta metadata extra"
)
"""An object with such a name holds facts about the row. Any other is about its own subject."""
ANSWERERS = _set("agent generator policy solver target student candidate system backend api")
"""The model in such an object may be the one that answered."""
METADATA = _set("meta metadata info extra")
QUESTION_PLACES = _set("question problem doc document input inputs options choices vars")

QUESTION = _set("question q problem puzzle task item example instance query prompt doc")
ID = _set("id qid uid uuid guid")
NUMBERING = _set("idx index number no num")
OTHER_THAN_QUESTION = _set(
    "run model llm judge grader provider dataset benchmark experiment exp config variant template "
    "category subject topic class label type group split fold answer option choice token pred "
    "request response completion message session trace job batch shard worker gpu rank user "
    "seed trial attempt repeat repetition generation rollout epoch step"
)
"""Beside "id", these make it the id of something else."""
INPUT = _set(
    "image img picture photo audio video file filename path url context passage paragraph document "
    "table code story premise hypothesis sentence claim statement input options choices option "
    "gold truth target expected reference"
)
"""Where such a field differs, rows with the same wording are different questions."""
SETTING = _set(
    "method strategy temperature technique setting arm checkpoint template prompting condition "
    "approach algorithm classifier forecaster shot shots"
)
REPEAT = _set(
    "seed run rep repeat repetition replicate sample trial iteration rollout attempt round draw try"
)
MOMENT = _set("timestamp date created")

TRUTH = _set(
    "gold golden truth groundtruth true gt target expected actual reference ref solution resolution"
)
EXPECTED = TRUTH | _set("label labels key outcome resolved observed y correct human manual")
OWN = _set("model llm ai final given parsed generated")
"""Beside "answer", these make it the model's and not the key."""
ANSWERING = OWN | _set("answer ans output response choice completion decision verdict judge")
PREDICTED = _set("pred preds predicted prediction predictions guess chosen extracted selected hat")
DECISION = PREDICTED | _set("answer label class decision choice verdict")
FAILURE = _set("error wrong incorrect fail failed failure mistake miss hallucination hallucinated")
LOGARITHM = _set("log logprob logprobs logp logit logits loglikelihood loglikelihoods")
# Beside a probability for each class, as in p_max. "top" and "true" may well be classes.
STATISTIC = _set("max min avg mean sum total pred predicted chosen entropy margin")
BELIEF = (
    CONFIDENCE
    | PROBABILITY
    | LOGARITHM - {"log"}
    | _set("certainty certain confident credence belief sure sureness likelihood forecast softmax")
)
MEASURE = COST | _set(
    "temperature top difficulty loss entropy uncertainty perplexity brier threshold f bleu rouge "
    "similarity"
)
"""Numbers that may lie between 0 and 1 without being a confidence."""


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """
    >>> words_of("judge.isCorrect_v2")
    ('judge', 'is', 'correct', 'v', '2')
    """
    return tuple(word.casefold() for word in WORD.findall(unicodedata.normalize("NFKC", name)))


def says(name: str, words: Set[str]) -> bool:
    return not words.isdisjoint(words_of(name))
