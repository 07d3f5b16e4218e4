import random
from itertools import combinations

import pytest

from kyb.domain.run.ownership import Holding, Ownership
from kyb.domain.run.party import Party
from kyb.dossier.diagram import draw


@pytest.mark.parametrize("seed", range(20))
def test_every_party_and_link_is_drawn_and_no_boxes_overlap(seed):
    rng = random.Random(seed)
    ids = [str(n) for n in range(rng.randint(2, 40))]
    links = {(owner, rng.choice(ids[:at])) for at, owner in enumerate(ids) if at}
    links |= {(rng.choice(ids), rng.choice(ids)) for _ in range(5)}
    diagram = draw(
        Ownership(
            subject="0",
            parties=[Party(id=it, name="Name " * rng.randint(1, 20), kind="company") for it in ids],
            holdings=[Holding(owner=owner, owned=owned, interest="shares") for owner, owned in sorted(links)],
        ),
        [],
    )

    drawn = {(it.content.party.id, node.content.party.id) for node in diagram.nodes for it in node.branches}
    assert drawn == links
    for one, other in combinations(diagram.nodes, 2):
        upper, lower = sorted((one, other), key=lambda node: node.y)
        assert abs(one.x - other.x) >= diagram.box_width or upper.y + upper.height <= lower.y
