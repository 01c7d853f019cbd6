"""A profile as text."""

from ecs_hyperview.tools.profiler.profile import Profile

GRAPH_COLUMNS, GRAPH_LINES = 60, 6


def report(profile: Profile) -> str:
    table = profile.table()
    width = max(len(row[0]) for row in table)
    lines = [
        f"{name:{width}}{mean:>10}{worst:>10}{calls:>10}" for name, mean, worst, calls in table
    ]
    return "\n".join([*lines, "", *_graph(list(profile.frames))])


def _graph(frames: list[float]) -> list[str]:
    """Each column shows the worst of its frames."""
    if not frames:
        return ["No step was taken."]
    count = min(GRAPH_COLUMNS, len(frames))
    edges = [len(frames) * column // count for column in range(count + 1)]
    bars = [max(frames[edges[column] : edges[column + 1]]) for column in range(count)]
    unit = max(bars) / GRAPH_LINES
    lines = [
        f"{1000 * unit * level:8.2f} ms |"
        + "".join("#" if bar > unit * (level - 1) else " " for bar in bars).rstrip()
        for level in range(GRAPH_LINES, 0, -1)
    ]
    return [*lines, f"{'':12}steps 1 to {len(frames)}"]
