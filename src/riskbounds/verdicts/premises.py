"""What a result rests on besides the mathematics, so that its printout can say so."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Premises:
    """Each dictionary is an ordered set."""

    has_default_class: bool = False
    """Whether the claim has spoken of the class, though no family was given."""
    symmetric: dict[str, None] = field(default_factory=dict)
    """The statistics and learners whose declared symmetry an exact cell has relied on."""
    floats: dict[float, None] = field(default_factory=dict)
    """The floats that a claim has computed by itself, and that a proof takes as given."""
    doubts: dict[str, None] = field(default_factory=dict)
    """A sentence for each statistic or learner whose rounding may have left something open."""
