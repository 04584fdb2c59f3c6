"""Time the reading of confidence from simulated replies, and check that it grows linearly.

Run it as `python benchmarks/replies.py`.
"""

import json
import random
import time

from calibreport.read.values.replies import read_confidences
from calibreport.read.values.replies.final_answer import final_answer

REPLIES, REPLY_BYTES = 130_000, 5_000
BATCH = 10_000
WORDS = "each case is first checked and then compared with known values to see which of them holds"
REPEATED = [
    *(" ", "\n", "*", "1", "{", '{"a":', "<think>", "</think>", "|-\n", "\\boxed{", "Wait. "),
    *("confidence ", "Confidence: 5%\n", "Answer: A\nConfidence: 5%\nAnswer: B\nConfidence: 6%\n"),
    *("The answer is 1. ", "Q: x?\nAnswer: 1\n", '{"answer":"a","confidence":1}'),
]

rng = random.Random(0)


def prose(words: int) -> str:
    return " ".join(rng.choices(WORDS.split(), k=words))


def percent() -> int:
    return rng.randrange(0, 101, 5)


KINDS = {
    "A label at the end": lambda text: f"{text}\nAnswer: 4\nConfidence: {percent()}%",
    "A different value each time": lambda text: f"{text}\nConfidence: {100 * rng.random():.5f}%",
    "A different remark each time": lambda text: f"{text}\nConfidence: {percent()}% ({prose(9)})",
    "Prose after the label": lambda text: f"{text}\nConfidence: {percent()}%\n\n{prose(30)}.",
    "The label before the working": lambda text: f"Answer: 4\nConfidence: {percent()}%\n{text}",
    "An answer after the label": lambda text: f"{text}\nConfidence: {percent()}%\nAnswer: 4",
    "A reasoning block": lambda text: f"<think>{text}</think>\nConfidence: {percent()}%",
    "JSON": lambda text: json.dumps({"reasoning": text, "confidence": percent()}),
    "No confidence": lambda text: f"{text}\nAnswer: 4",
}


def cpu_seconds(work, *arguments) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def read_all(reply: str) -> None:
    read_confidences([reply])
    final_answer(reply)


def main() -> None:
    texts = [prose(REPLY_BYTES // 4)[:REPLY_BYTES] for _ in range(200)]
    read_all("Confidence: 50%")
    print(f"CPU seconds for {REPLIES:,} replies of {REPLY_BYTES:,} bytes")
    for kind, reply in KINDS.items():
        batches = (map(reply, rng.choices(texts, k=BATCH)) for _ in range(REPLIES // BATCH))
        print(f"  {kind:30} {sum(cpu_seconds(read_confidences, [*it]) for it in batches):.2f}")

    print("CPU seconds for one reply that repeats a piece, at 100 KB and at 1 MB")
    for piece in REPEATED:
        small, large = (
            cpu_seconds(read_all, f"Answer: {piece * (size // len(piece))}\nConfidence: 9%\nWait.")
            for size in (10**5, 10**6)
        )
        print(f"  {piece[:24]!r:30} {small:.3f} {large:.3f}")


if __name__ == "__main__":
    main()
