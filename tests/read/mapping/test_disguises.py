"""However a known table is disguised, it is read rightly or a refusal offers the way in."""

from collections import Counter

from tests.read.mapping.disguises import Disguise
from tests.read.mapping.offers import rank_of


def test_every_disguise_is_read_rightly_or_offered_near_the_top(tmp_path):
    ranks = Counter()
    for seed in range(300):
        disguise = Disguise(seed)
        try:
            ranks[rank_of(disguise.expected, disguise.write(tmp_path), pastes=disguise.pastes)] += 1
        except AssertionError as error:
            error.add_note(f"Seed {seed}, whose first row is {disguise.rows[0]}")
            raise
    assert ranks[0] > 15
    assert ranks[0] + ranks[1] + ranks[2] > 0.95 * ranks.total()
