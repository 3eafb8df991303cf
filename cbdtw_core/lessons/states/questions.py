"""Questions on the two models. Each set looks at another state and sample."""

import numpy as np

from cbdtw_core.base.numbers import number
from cbdtw_core.lessons.questions import Question, Sheet
from cbdtw_core.lessons.states.arithmetic import Study, switches
from cbdtw_core.lessons.typed import counted

_FEWER = ("Less often", "As often", "More often")


def sheet(study: Study, seed: int) -> Sheet:
    state, sample = (seed - 1) % study.states, int(study.second_thoughts[(seed - 1) % len(study.values)])
    questions = (_steadier(study), _visit(study, state), _two_moves(study, state), _posterior(study, sample))
    return Sheet("Hidden states", f"{study.name}, with {study.states} states. Set {seed}.", questions)


def _steadier(study: Study) -> Question:
    bells, chain = switches(study.mixture), switches(study.markov)
    return Question(
        f"The mixture changes its mind {counted(bells, 'time')}. How often will the Markov model?",
        _FEWER[np.sign(chain - bells) + 1],
        f"It changes its mind {counted(chain, 'time')}.",
        _FEWER,
    )


def _visit(study: Study, state: int) -> Question:
    # Answers follow from the numbers as written, which are all that the student has.
    stay = min(round(study.markov.model.transitions[state, state], 3), 0.999)
    length = 1 / (1 - stay)
    return Question(
        f"State {state + 1} follows itself with probability about {stay:g}. At that rate, how many samples does "
        "a visit last on average?",
        length,
        f"1 / (1 − {stay:g}) = {number(length)}.",
        within=max(0.02 * length, 0.5 * (length > 5)),
    )


def _two_moves(study: Study, state: int) -> Question:
    transitions = study.markov.model.transitions.round(2)
    out, back = transitions[state], transitions[:, state]
    row, column = (", ".join(f"{each:g}" for each in part) for part in (out, back))
    return Question(
        f"Row {state + 1} of A is {row}, and column {state + 1} is {column}. From state {state + 1}, what is "
        "the probability of being there again two moves later?",
        out @ back,
        f"{' + '.join(f'{p:g} × {q:g}' for p, q in zip(out, back, strict=True))} = {number(out @ back)}.",
        within=0.01,
    )


def _posterior(study: Study, sample: int) -> Question:
    rows = study.at(sample)
    alpha, beta = (np.array([float(f"{row[name]:.3g}") for row in rows]) for name in "αβ")
    state, products = int(alpha.argmax()), alpha * beta
    listed = (", ".join(f"{each:g}" for each in part) for part in (alpha, beta))
    return Question(
        "At sample {}, α is {} and β is {}. What is γ for state {}?".format(sample, *listed, state + 1),
        share := products[state] / products.sum(),
        f"Its α × β is {number(products[state])}, out of {number(products.sum())} for all states: {number(share)}.",
        within=0.01,
    )
