"""How does principal component analysis work?"""

from cbdtw_core.ui import navigation
from cbdtw_core.ui.views.lessons import pca
from cbdtw_core.ui.widgets.lesson import Step, steps

navigation.begin("Principal components", "Which way does a cloud of points lean?")
steps(
    Step("One axis", "Turn an axis through a cloud", pca.turn),
    Step("A plane", "Three dimensions to two", pca.flatten),
    Step("Q and T²", "Two distances from a plane", pca.distances),
    Step("Similarity", "One plane against another", pca.tilt),
    Step("Scaling", "What scaling does", pca.scaling),
    Step("Questions", "Check yourself", pca.check),
)
