"""A row of the body table as the loops see it, and the contacts that it keeps between steps."""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, Bits, cclass, cfunc
from ecs_hyperview.kernel.physics.aabb_tree import NO_NODE
from ecs_hyperview.kernel.physics.prefetching import prefetch_item, prefetch_list
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.rings import Rings

ANY_NORMAL = -2.0
ONE_NORMAL = 0.999999
"""Cosines for `find_contact`."""
BODY_LINES = 8
"""About how many cache lines of a Body every step reads."""
_SWEPT_LINES = 6
"""Those that a sweep reads."""
JUST_PUT = 1e40
"""In place of a last angle: the body has been put somewhere since, so it has not turned."""
NO_SIDES: "list[Body]" = []


@final
@cclass
class Body(Collider):
    """A solid with a place and a mass. It lasts as long as its entity has a row."""

    x: float
    y: float
    """The anchor. While the solver runs, that is where the step began."""

    # Its latest segment: at the moment t of the step, it has come origin + move * t.
    origin_x: float
    origin_y: float
    move_x: float
    move_y: float
    since: float
    solved: bool
    """Whether the plain solver has it, as a body or as a wall."""
    wall: bool
    frozen: bool
    """Still for the rest of the step: halted, or out of impacts."""
    moving: bool
    in_contact: bool
    """Whether it has `contacts`."""
    idle: bool
    """Whether this step has left it alone so far, as it coasts or is dormant."""
    driven: bool
    awake: bool
    check_overlap: bool
    struck: bool
    shoved: bool
    carried: bool
    """Out of impacts, but in the way of a moving wall: from here on only walls count."""
    stops: bool
    solid: bool
    physical: bool
    enclosed: bool
    """Whether it has `sides`."""
    steered: bool
    """Whether it is a walker that glides, so that its `near` need have no other such."""
    stale_proxy: bool
    """Whether `near` is to be found anew: a crowd kept some out, or its AABB is too large."""
    family: int
    """The entity at the top of its chain of parents."""
    contacts: "list[Contact]"
    """In order of the partner's entity. A wall keeps none."""
    near: "list[Body]"
    """Those whose fat AABBs overlap its own and whose filters match, by entity."""
    left: float
    top: float
    right: float
    bottom: float
    """Its fat AABB."""
    aabb_margin: float
    """How far beyond its shape something other than the solver wants its `near` to reach."""
    waypoints: "list[float] | None"
    """For each corner in this step's path: the time, then the way from there to its end."""
    last_angle: float
    """As physics last left it."""

    vx: float
    vy: float
    first_vx: float
    first_vy: float
    """The velocity with which it came into the first step that `sleep_counter` counts."""
    accel_x: float
    accel_y: float
    net_accel_x: float
    net_accel_y: float
    """The part of the acceleration that nothing holds up."""
    sleep_counter: int
    """The steps for which its contacts have held it still."""
    impacts: int
    max_speed: float
    slot: int
    """Room for whichever loop is running."""
    shift_x: float
    shift_y: float
    """Its whole movement, while sensors are tested."""

    # A step in which it touches nothing reads none of the rest.
    version: int
    """Rises with each new segment."""
    stamp: int
    inverse_mass: float
    restitution: float
    friction: float
    bumper_speed: float
    """The least speed at which anything bounces off it."""
    gate_x: float
    gate_y: float
    """At angle 0, a unit vector along which others pass through it; or 0."""
    flags: Bits
    mask: Bits
    depth: float
    """Of its deepest overlap, while it is being pushed."""
    aabb_lookahead: float
    """How far ahead of it its fat AABB may reach."""
    leaf: int
    layer: int
    slippery: bool
    """Whether its friction is 0, and not just unset."""
    immovable: bool
    """Whether it is a wall of either solver, and no character."""
    still_since: int
    """If immovable, the run of `Depenetration` since which it has not moved or changed; or 0."""
    wakeups: "list[Body] | None"
    """While it is dormant, the list on which `wake` puts it."""
    sides: "list[Body]"
    """The sides of the bounds, if it bounces off them. Bodies share the list."""

    def __init__(self, rings: Rings, entity: int) -> None:
        Collider.__init__(self, rings, entity)
        self.contacts, self.near, self.waypoints = [], [], None
        self.x = self.y = self.vx = self.vy = self.first_vx = self.first_vy = 0.0
        self.origin_x = self.origin_y = self.move_x = self.move_y = self.since = 0.0
        self.accel_x = self.accel_y = self.net_accel_x = self.net_accel_y = self.shift_x = (
            self.shift_y
        ) = 0.0
        self.left, self.top, self.right, self.bottom = 1.0, 1.0, -1.0, -1.0
        self.inverse_mass = self.restitution = self.friction = self.last_angle = 0.0
        self.solved = self.wall = self.frozen = self.moving = self.driven = self.awake = False
        self.check_overlap = self.struck = self.stops = self.solid = self.physical = False
        self.sleep_counter = self.impacts = self.version = self.layer = self.stamp = self.slot = 0
        self.flags = self.mask = 0
        self.aabb_margin, self.slippery, self.idle, self.wakeups = 0.0, False, False, None
        self.sides, self.enclosed, self.immovable, self.still_since = NO_SIDES, False, False, 0
        self.bumper_speed = self.gate_x = self.gate_y = 0.0
        self.family, self.leaf = entity, NO_NODE
        self.stale_proxy = self.shoved = self.carried = self.in_contact = self.steered = False
        self.max_speed, self.aabb_lookahead, self.depth = INFINITY, 48.0, 0.0


@final
@cclass
class Contact:
    """A place where two bodies touch, with `a.entity < b.entity`."""

    a: Body
    b: Body
    normal_x: float
    normal_y: float
    """From a to b."""
    gap: float
    """Along the normal, were both where the step began."""
    drift_x: float
    drift_y: float
    """What their turns add to a's velocity relative to b's."""
    point_x: float
    point_y: float
    impulse: float
    tangent_impulse: float
    """Along the normal and across it, in the latest step: the warm start of the next."""
    speed: float
    """How fast they came into that step closing."""
    stamp: int
    rests: bool
    """Whether it bears a load without a bounce."""
    soft: bool
    """Part of a crowd too large to solve exactly, so the two may sink in a little."""
    sunk: bool
    """Whether they have overlapped in this step."""
    touching: bool
    """Whether the latest step reported it."""

    def __init__(self, a: Body, b: Body) -> None:
        self.a, self.b, self.stamp = a, b, 0
        self.normal_x = self.normal_y = self.gap = self.drift_x = self.drift_y = 0.0
        self.point_x = self.point_y = self.impulse = self.tangent_impulse = self.speed = 0.0
        self.rests = self.soft = self.sunk = self.touching = False

    @cfunc
    def closed_by(self, time: float) -> float:
        """How much of the gap the bodies have closed by this moment of the step."""
        x = (
            self.a.origin_x
            - self.b.origin_x
            + (self.a.move_x - self.b.move_x + self.drift_x) * time
        )
        y = (
            self.a.origin_y
            - self.b.origin_y
            + (self.a.move_y - self.b.move_y + self.drift_y) * time
        )
        return x * self.normal_x + y * self.normal_y

    @cfunc
    def closing(self) -> float:
        x, y = self.a.vx - self.b.vx + self.drift_x, self.a.vy - self.b.vy + self.drift_y
        return x * self.normal_x + y * self.normal_y

    @cfunc
    def belongs_to(self, body: Body) -> bool:
        """Whether this is the body that stands for it, in a loop over all contacts."""
        return self.a is body or self.a.wall


@cfunc
def visit(bodies: list[Body], place: int) -> Body:
    """The body at a place, in a loop that goes on to the next ones and to their `near`."""
    prefetch_item(bodies, place + 8, _SWEPT_LINES)
    if place + 4 < len(bodies):
        later: Body = bodies[place + 4]
        prefetch_list(later.near, False)
        later = bodies[place + 2]
        prefetch_list(later.near, True)
    return bodies[place]


@cfunc
def neighbours(body: Body) -> list[Body]:
    """All that it may run into."""
    return body.sides + body.near if body.enclosed else body.near


@cfunc
def may_meet(a: Body, b: Body) -> bool:
    """Whether the plain solver keeps two neighbours apart."""
    return a.solved and b.solved and not (a.wall and b.wall) and a.family != b.family


@cfunc
def is_gate(body: Body) -> bool:
    return body.gate_x != 0 or body.gate_y != 0


@cfunc
def lets_through(a: Body, b: Body, nx: float, ny: float) -> bool:
    """Whether either is a gate, and a touch with this normal is not on the face that it shuts."""
    return (is_gate(a) and not _shuts(a, nx, ny)) or (is_gate(b) and not _shuts(b, -nx, -ny))


@cfunc
def _shuts(gate: Body, nx: float, ny: float) -> bool:
    x, y = gate.cos * nx + gate.sin * ny, gate.cos * ny - gate.sin * nx
    return x * gate.gate_x + y * gate.gate_y > 0.5


@cfunc
def centres_apart(a: Body, b: Body) -> tuple[float, float]:
    """From a's centre to b's, at the origins of their segments."""
    return (
        (b.x - a.x) + (b.origin_x - a.origin_x) + (b.offset_x - a.offset_x),
        (b.y - a.y) + (b.origin_y - a.origin_y) + (b.offset_y - a.offset_y),
    )


@cfunc
def find_contact(a: Body, b: Body, nx: float, ny: float, likeness: float) -> Contact | None:
    """The pair's contact whose normal has at least this cosine with the one given."""
    contact: Contact
    shorter: bool = b.wall or (not a.wall and len(a.contacts) <= len(b.contacts))
    for contact in a.contacts if shorter else b.contacts:
        ours: bool = contact.a is a and contact.b is b
        if ours and contact.normal_x * nx + contact.normal_y * ny >= likeness:
            return contact
    return None


@cfunc
def add_contact(a: Body, b: Body) -> Contact:
    contact: Contact = Contact(a, b)
    if not a.wall:
        _file_under(a, contact, b.entity)
    if not b.wall:
        _file_under(b, contact, a.entity)
    return contact


@cfunc
def _file_under(body: Body, contact: Contact, partner: int) -> None:
    place: int = len(body.contacts)
    while place:
        before: Contact = body.contacts[place - 1]
        if before.a.entity + before.b.entity - body.entity <= partner:
            break
        place -= 1
    body.contacts.insert(place, contact)
    body.in_contact = True


@cfunc
def remove_contact(contact: Contact) -> None:
    _take_from(contact.a, contact)
    _take_from(contact.b, contact)


@cfunc
def _take_from(body: Body, contact: Contact) -> None:
    for place in range(len(body.contacts)):
        if body.contacts[place] is contact:
            del body.contacts[place]
            body.in_contact = len(body.contacts) > 0
            return


@cfunc
def wake(body: Body) -> None:
    """Has a body, and so its island, solved in the next step."""
    body.sleep_counter = 0
    if body.wakeups is not None:
        body.wakeups.append(body)
        body.wakeups = None


@cfunc
def release(body: Body, for_good: bool) -> None:
    """Wakes the body and all that rest on it. `for_good` ends their contacts too."""
    contact: Contact
    other: Body
    wake(body)
    if body.wall:
        for other in body.near:
            if other.in_contact:
                _release_from(other, body, for_good)
    elif body.in_contact:
        for contact in body.contacts.copy():
            wake(contact.a)
            wake(contact.b)
            if for_good:
                remove_contact(contact)


@cfunc
def _release_from(body: Body, wall: Body, for_good: bool) -> None:
    for place in range(len(body.contacts) - 1, -1, -1):
        contact: Contact = body.contacts[place]
        if contact.a is wall or contact.b is wall:
            wake(body)
            if for_good:
                remove_contact(contact)
