from plotly.graph_objects import Figure


def checked(figure):
    """The figure, after the validation that plotly skips when the product builds it."""
    return Figure(figure.to_dict())
