"""A model that lies as well as it can: with the document's own names and figures, in sums that come out."""

from collections import defaultdict

from kyb.documents.figures import figures
from kyb.documents.names import phrases
from kyb.documents.pointing import Pointer


def lies(lines, known, rng, count):
    names = [(found.text, at) for at, line in enumerate(lines, 1) for found in phrases(line.text)]
    names = [(name, at) for name, at in names if " " in name]
    by_unit = defaultdict(list)
    for at, line in enumerate(lines, 1):
        for figure in figures(line.text):
            by_unit[figure.unit].append((figure, at))
    totals = {100, *(figure.value for own in by_unit.values() for figure, _ in own)}
    for _ in range(count if names and by_unit else 0):
        own = rng.choice(list(by_unit.values()))
        choices = (rng.sample(own, rng.randint(1, min(5, len(own)))) for _ in range(200))
        adding_up = (each for each in choices if len(each) > 1 and sum(f.value for f, _ in each) in totals)
        given = defaultdict(list)
        for figure, at in next(adding_up, [rng.choice(own)]):
            near = [each for each in names if -1 <= at - each[1] <= rng.choice((0, 1, 5))] or names
            invented = [("Ivo Invented", at), (known.company, at)]
            given[rng.choice(invented if rng.random() < 0.05 else near)].append(figure.written)
        yield [Pointer(name=name, line=at, figures=written) for (name, at), written in given.items()]
