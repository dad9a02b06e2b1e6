"""Labels the axes of an estimate's plot."""

from matplotlib.axes import Axes


def name_axes(ax: Axes, x_name: str, y_name: str) -> None:
    """Label each axis that has no label yet."""
    # Matplotlib would read a name with two dollar signs as a formula.
    x_label, y_label = (name.replace("$", r"\$") for name in (x_name, y_name))
    ax.set(xlabel=ax.get_xlabel() or x_label, ylabel=ax.get_ylabel() or y_label)
