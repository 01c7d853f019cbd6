"""The calls and operations that differ between runs or machines, and what to write instead."""

import cmath
import datetime
import math
import os
import random
import secrets
import time
import uuid
from enum import Enum
from typing import Any, NamedTuple

import numpy as np


class Cause(Enum):
    """Why a result varies. Each value finishes the sentence that names the call."""

    ROUNDING = "rounds differently from one machine to the next"
    CLOCK = "reads the clock, which differs in every run"
    CHANCE = "draws from a generator that is neither saved nor rewound"
    ENTROPY = "gives another value in every run"
    ORDER = "goes through a set, whose order differs from run to run"


class Hazard(NamedTuple):
    cause: Cause
    remedy: str


_REMEDIES = {
    "hv.math.atan2(x, 1)": "atan arctan",
    "hv.math.atan2(x, math.sqrt(1 - x * x))": "asin arcsin",
    "hv.math.atan2(math.sqrt(1 - x * x), x)": "acos arccos",
    "hv.math.atan2": "atan2 arctan2",
    "hv.math.hypot": "hypot dist",
    "hv.math.log": "log log2 log10 log1p",
    "hv.math.exp": "exp expm1 sinh cosh tanh",
    "hv.math.pow": "pow power float_power exp2 cbrt",
    "hv.math.phase": "phase angle",
    "hv.math.length and hv.math.phase": "polar",
    "(a * b).sum()": "dot vdot inner matmul einsum tensordot",
    **{f"hv.math.{name}": name for name in ("sin", "cos", "tan", "rect")},
}
_CLOCKS = "time monotonic perf_counter process_time"
_USE_STEPS = Hazard(Cause.CLOCK, "scene.steps, or a timer such as scene.after")
USE_RANDOM = Hazard(Cause.CHANCE, "scene.random")

FUNCTIONS: dict[Any, Hazard] = {
    **{
        function: Hazard(Cause.ROUNDING, remedy)
        for remedy, names in _REMEDIES.items()
        for name in names.split()
        for module in (math, cmath, np)
        if (function := getattr(module, name, None))
    },
    np.linalg.norm: Hazard(Cause.ROUNDING, "hv.math.hypot"),
    **{getattr(time, name + unit): _USE_STEPS for name in _CLOCKS.split() for unit in ("", "_ns")},
    **dict.fromkeys([datetime.datetime.now, datetime.datetime.today], _USE_STEPS),
    datetime.date.today: _USE_STEPS,
    **dict.fromkeys(
        [os.urandom, uuid.uuid1, uuid.uuid4, secrets.choice, secrets.randbelow, secrets.randbits],
        Hazard(Cause.ENTROPY, "scene.random"),
    ),
    id: Hazard(Cause.ENTROPY, "the entity's number"),
}
"""Those that are hazards whatever their arguments."""

DISTRIBUTIONS = frozenset(
    name for name in dir(random.Random) if name.endswith(("variate", "gauss"))
)
"""The methods of `random.Random` that call the platform's maths library."""

POWER = Hazard(Cause.ROUNDING, "x * x, math.sqrt or hv.math.pow")
LENGTH = Hazard(Cause.ROUNDING, "hv.math.length")
COMPLEX_PRODUCT = Hazard(Cause.ROUNDING, "hv.math.multiply")
MATRIX_PRODUCT = Hazard(Cause.ROUNDING, "(a * b).sum(axis=-1)")
FLOAT_SUM = Hazard(Cause.ROUNDING, "math.fsum")
OWN_DISTRIBUTION = Hazard(Cause.ROUNDING, "the same method of scene.random")
UNSEEDED = Hazard(Cause.ENTROPY, "scene.random, or a seed drawn from it")
SALTED_HASH = Hazard(Cause.ENTROPY, "zlib.crc32")
SET_ORDER = Hazard(Cause.ORDER, "sorted(), a list or a dict")
