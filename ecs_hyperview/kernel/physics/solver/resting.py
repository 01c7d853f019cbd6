"""The start of a step for bodies in contact that are awake: bearing each other's loads."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body, Contact
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING, OVERLAP
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.solver.islands import Islands, is_packed
from ecs_hyperview.kernel.physics.solver.response import (
    HARDER,
    greater_accel,
    parting_speed,
    weight_on,
)


@cfunc
def solve_resting(islands: Islands, seed: Body) -> None:
    """Takes from an island's velocities what its resting contacts hold back."""
    body: Body
    contact: Contact
    islands.gather_in_order(seed)
    kept = 0
    for contact in islands.constraints:
        closing = contact.closing()
        contact.rests, contact.touching = _rests(contact, closing), False
        contact.speed = max(closing, 0.0)
        if contact.rests:
            islands.constraints[kept] = contact
            kept += 1
        elif contact.gap - contact.closed_by(0.0) < -OVERLAP:
            contact.soft, contact.impulse, contact.tangent_impulse = False, 0.0, 0.0
            islands.report(contact, contact.speed, False, 0.0)
        else:
            islands.end(contact)
    del islands.constraints[kept:]
    if not kept:
        return
    islands.solve_velocities(True)
    for number in range(kept):
        contact = islands.constraints[number]
        contact.impulse, contact.tangent_impulse = islands.contact_solver.impulses(number)
        loaded: bool = bears_a_load(contact, contact.impulse)
        if loaded or contact.sunk:
            islands.report(contact, contact.speed, loaded, 0.0)
        if loaded:
            contact.a.struck = contact.b.struck = True
    for body in islands.members:
        vx, vy = islands.contact_solver.velocity(body.slot)
        net_accel_x, net_accel_y = body.accel_x + vx - body.vx, body.accel_y + vy - body.vy
        gain, acceleration = (
            length_of(net_accel_x, net_accel_y),
            length_of(body.accel_x, body.accel_y),
        )
        share = acceleration / gain if gain > acceleration else 1.0
        body.net_accel_x, body.net_accel_y = net_accel_x * share, net_accel_y * share
        body.vx = body.move_x = vx
        body.vy = body.move_y = vy


@cfunc
def bears_a_load(contact: Contact, impulse: float) -> bool:
    return impulse * (contact.a.inverse_mass + contact.b.inverse_mass) > LEAST_CLOSING


@cfunc
def _rests(contact: Contact, closing: float) -> bool:
    """Whether a contact holds. One that does not is left to the sweep, to bounce."""
    a, b = contact.a, contact.b
    if a.stops or b.stops or a.bumper_speed or b.bumper_speed:
        return False
    restitution = min(a.restitution, b.restitution)
    if restitution == 0 or closing <= 0:
        return True
    if restitution < 1 and (
        is_packed(a, b) or contact.soft or (contact.touching and closing <= HARDER * contact.speed)
    ):
        return True
    pressing = weight_on(a, b, contact.normal_x, contact.normal_y)
    return parting_speed(closing, restitution, pressing, greater_accel(a, b), 0.0) == 0
