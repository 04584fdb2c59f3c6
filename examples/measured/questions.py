"""The demo's three question sets. To look at them: python questions.py FOLDER

Every question has four options, and each position holds the right one equally often.
"""

import json
import sys
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from facts import CAPITALS, ELEMENTS, KINDS

SIZE = 300
LETTERS = "ABCD"


class Draft(NamedTuple):
    topic: str
    question: str
    right: str
    wrong: list[str]


def pick(rng: Random, topic: str, question: str, right: str, pool: list[str]) -> Draft:
    others = [option for option in pool if option != right]
    return Draft(topic, question, right, rng.sample(others, len(LETTERS) - 1))


def calculate(rng: Random, topic: str, question: str, result: int, step: int = 1) -> Draft:
    """The options are evenly spaced, and the result is as likely to be any one of them."""
    lowest = result - step * rng.randrange(len(LETTERS))
    pool = [str(lowest + step * place) for place in range(len(LETTERS))]
    return pick(rng, topic, question, str(result), pool)


def easy(rng: Random) -> Iterator[Draft]:
    for kind, members in KINDS.items():
        others = [word for other in KINDS if other != kind for word in KINDS[other].split()]
        for member in members.split():
            yield pick(rng, "kinds", f"Which is {kind}?", member, others)


def middling(rng: Random) -> Iterator[Draft]:
    cities, elements = list(CAPITALS.values()), ELEMENTS.split()
    for country, capital in CAPITALS.items():
        yield pick(rng, "capitals", f"What is the capital of {country}?", capital, cities)
    for number, element in enumerate(elements, 1):
        yield pick(rng, "elements", f"Which has atomic number {number}?", element, elements)
    for a, b in rng.sample(list(product(range(11, 50), range(3, 10))), 84):
        yield calculate(rng, "sums", f"What is {a} + {b}?", a + b)
    for a, b in rng.sample(list(product(range(3, 13), repeat=2)), 80):
        yield calculate(rng, "times tables", f"What is {a} * {b}?", a * b)


def hard(rng: Random) -> Iterator[Draft]:
    for a, b in rng.sample(list(combinations(range(13, 32), 2)), 100):
        # Steps of ten, or the last digit would give the product away.
        yield calculate(rng, "products", f"What is {a} * {b}?", a * b, step=10)
    for a, b, c in rng.sample(list(product(range(4, 10), range(4, 10), range(2, 12))), 100):
        yield calculate(rng, "two steps", f"What is {a} * {b} - {c}?", a * b - c)
    for a, b in rng.sample(list(product(range(100, 1000), range(6, 10))), 100):
        pool = [str(remainder) for remainder in range(b)]
        yield pick(rng, "remainders", f"What is {a} mod {b}?", str(a % b), pool)


SETS = {"easy": easy, "middling": middling, "hard": hard}


def write_set(name: str, folder: Path) -> Path:
    rng = Random(name)
    drafts = rng.sample(list(SETS[name](rng)), SIZE)
    path = folder / f"{name}.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for number, (topic, question, right, wrong) in enumerate(drafts):
            position = number % len(LETTERS)
            row = {
                "id": f"{name}-{number + 1:03}",
                "topic": topic,
                "question": question,
                "choices": [*wrong[:position], right, *wrong[position:]],
                "answer": LETTERS[position],
            }
            print(json.dumps(row), file=file)
    return path


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    destination.mkdir(parents=True, exist_ok=True)
    for set_name in SETS:
        print(write_set(set_name, destination))
