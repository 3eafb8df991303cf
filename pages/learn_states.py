"""Which hidden state was the series in, and when?"""

from cbdtw_core.ui import navigation
from cbdtw_core.ui.views.lessons import states
from cbdtw_core.ui.widgets.lesson import Step, steps

navigation.begin("Hidden states", "Which state was the series in, and when?")
steps(
    Step("Mixture", "A mixture sees only the histogram", states.mixture),
    Step("Memory", "A Markov chain gives the states a memory", states.memory),
    Step("EM", "EM, step by step", states.em),
    Step("Forward and backward", "The forward and backward passes", states.passes),
    Step("Markov chain", "The transition matrix is a Markov chain", states.chain),
    Step("Questions", "Check yourself", states.check),
)
