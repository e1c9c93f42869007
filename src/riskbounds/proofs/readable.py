"""A plainer prior and rule."""

from riskbounds.proofs.game import Game, Prior
from riskbounds.proofs.risks import Rule


class Simplifier:
    def __init__(self, game: Game) -> None:
        self._game = game

    def prior(self, least: float) -> Prior:
        return self._game.prior

    def rule(self, prior: Prior, most: float) -> Rule | None:
        return None
