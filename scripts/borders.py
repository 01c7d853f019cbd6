"""The import contract that holds the borders between features. `lint-imports` runs it."""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output

FEATURES = "ecs_hyperview.systems"


class FeatureBorders(Contract):
    """Outside a feature's folder, only the package itself is imported."""

    def check(self, graph: ImportGraph, verbose: bool, **options: object) -> ContractCheck:
        breaches = []
        for feature in sorted(graph.find_children(FEATURES)):
            inside = graph.find_descendants(feature)
            for module in sorted(inside):
                importers = graph.find_modules_that_directly_import(module) - inside - {feature}
                breaches += [
                    f"{importer} imports {module}; export the name from {feature}"
                    for importer in sorted(importers)
                ]
        return ContractCheck(kept=not breaches, metadata={"breaches": breaches})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for breach in check.metadata["breaches"]:
            output.print_error(breach)
