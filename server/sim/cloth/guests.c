#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "cloth_state.h"

/* Beyond what the two are expected to travel, m. */
#define NEAR_MARGIN (SKIN + 0.002f)

/* Cloth keeps further off a moving body whose mesh stands out of its parts, by up to this, m. */
#define MAX_SHORTFALL 0.01f

/* A stand-in that is further than this from where it should be sweeps the cloth on the way there,
 * in strides of up to this length, m. */
#define ASTRAY 0.0003f
#define SWEEP_STRIDE 0.002f
#define MAX_SWEEP_STRIDES 24

/* No particle is swept further than this many times the stride, and one full stride more. */
#define SWEEP_LEVER 1.5f

/* Touches that were found deeper than this may not be all that there are once the two are parted,
 * so they are looked for again, m. */
#define TRUSTED_DEPTH 0.001f
#define MAX_ROUNDS 4

/* The share of a stand-in's error that is expected again. An impact counts for no more than a
 * weight. */
#define LOAD_SHARE 0.5f
#define STEP_WEIGHT (GRAVITY * STEP_SECONDS)

/* Cloth is no trampoline: its push on a body that is giving way fades by this speed, m/s, to this
 * share. */
#define REBOUND_SPEED 0.3f
#define LEAST_REBOUND 0.35f

/* One pass over the cloth leaves errors that would keep a die trembling. So a body lodges in the
 * nap once no point of it has drifted at this speed for this long, m/s: too long to be toppling.
 * Its drift follows its velocity by this share in each step. */
#define CREEP_SPEED 0.025f
#define CREEP_STEPS 24
#define DRIFT_SHARE 0.25f

/* In a heap it trembles harder. After this long within this many metres of one place, with no hand
 * drawing the cloth along, any drift under this speed is only that. */
#define HAUNT_STEPS 60
#define HAUNT_RADIUS 0.004f
#define HAUNTING_SPEED 0.065f

/* A convex mesh with more faces than this has no corner that could poke through fine cloth. */
#define ANGULAR_FACES 40
#define FINE_CELLS_PER_RADIUS 4

static Velocity velocity_add_scaled(Velocity a, Velocity b, float s) {
    return (Velocity){vec3_add_scaled(a.linear, b.linear, s),
                      vec3_add_scaled(a.angular, b.angular, s)};
}

/* Of the fastest point within `radius`. */
static float speed_of(Velocity velocity, float radius) {
    return vec3_length(velocity.linear) + vec3_length(velocity.angular) * radius;
}

static Pose shifted(Pose pose, Velocity shift) {
    Vec3 half = vec3_scale(shift.angular, 0.5f);
    return (Pose){vec3_add(pose.position, shift.linear),
                  quat_normalize(quat_mul((Quat){half.x, half.y, half.z, 1}, pose.rotation))};
}

static Velocity shift_between(Pose from, Pose to) {
    Quat turn = quat_mul(to.rotation, quat_conjugate(from.rotation));
    return (Velocity){vec3_sub(to.position, from.position),
                      vec3_scale((Vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -2 : 2)};
}

static void observe(const ClothWorld *world, Guest *guest) {
    guest->motion = world_body_motion(world->def.rigid, guest->id);
    guest->box = box_around(guest->motion.frame.position, guest->motion.solid->radius);
}

void guests_add(ClothWorld *world, BodyId id, const Mesh *mesh) {
    Guest guest = {id, mesh, .calm = CALM_STEPS};
    observe(world, &guest);
    guest.pose = guest.motion.frame;
    if (guest.motion.inverse_mass == 0)
        cloth_world_wake_within(world, guest.box);
    APPEND(world->guests.guests, world->guests.count, world->guests.capacity, guest);
}

void guests_remove(ClothWorld *world, BodyId id) {
    Guests *all = &world->guests;
    for (size_t i = 0; i < all->count; i++) {
        Guest *guest = &all->guests[i];
        if (guest->id.slot != id.slot)
            continue;
        cloth_world_wake_within(world, box_grown(guest->box, guest->skin));
        memmove(guest, guest + 1, (--all->count - i) * sizeof *guest);
        return;
    }
}

void guests_finish(Guests *guests) {
    free(guests->guests);
    free(guests->near);
    free(guests->reaches.reaches);
    free(guests->reaches.particles);
    free(guests->reaches.triangles);
    free(guests->reaches.touches);
}

void guests_find_again(ClothWorld *world) {
    for (size_t i = 0; i < world->guests.count; i++) {
        Guest *guest = &world->guests.guests[i];
        observe(world, guest);
        guest->pose = guest->motion.frame;
        guest->followed = false;
    }
}

void guests_wake_within(ClothWorld *world, Box box) {
    for (size_t i = 0; i < world->guests.count; i++) {
        Guest *guest = &world->guests.guests[i];
        observe(world, guest);
        if (boxes_meet(box_grown(box, NEAR_MARGIN + guest->skin), guest->box))
            world_wake_body(world->def.rigid, guest->id);
    }
}

/* Cloth keeps off a fixed mesh's own triangles particle by particle. Only a convex one's single
 * part is true enough to keep its corners and edges from poking between them. */
static bool meets_parts(const Guest *guest, const Cloth *cloth) {
    const Solid *solid = guest->motion.solid;
    Vec2 cell = cloth->sheet.weave.cell;
    return !guest->mesh || guest->motion.inverse_mass > 0 ||
           (guest->mesh->closed && solid->part_count == 1 &&
            (solid->parts[0].face_count <= ANGULAR_FACES ||
             float_max(cell.x, cell.y) * FINE_CELLS_PER_RADIUS > solid->radius));
}

/* Adds the reaches of a guest to a cloth, and tells whether there were any. */
static bool gather(Reaches *reaches, Guest *guest, Cloth *cloth) {
    const BodyMotion *motion = &guest->motion;
    float radius = motion->solid->radius;
    float margin = NEAR_MARGIN + cloth->travel + speed_of(motion->next, radius) * STEP_SECONDS;
    margin += speed_of(shift_between(guest->pose, motion->frame), radius);
    if (!boxes_meet(box_grown(guest->box, margin + MAX_SHORTFALL), cloth->patches.whole.now) ||
        !meets_parts(guest, cloth))
        return false;
    if (guest->skin == 0) {
        bool rounded = guest->mesh && motion->inverse_mass > 0;
        guest->skin =
            SKIN +
            (rounded ? float_min(solid_shortfall(motion->solid, guest->mesh), MAX_SHORTFALL) : 0);
    }
    int before = reaches->count;
    Placing placing = placing_of(motion->frame);
    for (int part = 0; part < motion->solid->part_count; part++)
        reaches_gather(reaches, cloth, &motion->solid->parts[part], &placing, guest->skin,
                       margin + (guest->skin - SKIN));
    return reaches->count > before;
}

static void drop_reaches(Reaches *reaches) {
    reaches->count = reaches->particle_count = reaches->triangle_count = 0;
}

void guests_stir(ClothWorld *world) {
    for (size_t i = 0; i < world->guests.count; i++) {
        Guest *guest = &world->guests.guests[i];
        observe(world, guest);
        if (world_body_is_awake(world->def.rigid, guest->id))
            guest->calm = 0;
        for (size_t k = 0; guest->calm < CALM_STEPS && k < world->cloth_count; k++) {
            Cloth *cloth = world->cloths[k];
            drop_reaches(&world->guests.reaches);
            if (!cloth_is_awake(cloth) && gather(&world->guests.reaches, guest, cloth))
                cloth->calm = guest->calm;
        }
    }
}

/* Moves the cloth out of a stride's way, and leaves its speed as it was. */
static void sweep_aside(Reaches *all, const Reach *reach, Stride stride) {
    Cloth *cloth = reach->cloth;
    NearParticle *first = &all->particles[reach->first_particle];
    NearParticle *end = &all->particles[reach->particle_end];
    for (NearParticle *near = first; near < end; near++) {
        near->motion = cloth->at[near->particle] - cloth->before[near->particle];
        cloth->before[near->particle] = cloth->at[near->particle];
    }
    reaches_touch(all, reach, &stride);
    touches_solve(all, &stride);
    /* Nothing yields here, so touches that oppose each other would fling the cloth. */
    float most = SWEEP_STRIDE +
                 SWEEP_LEVER *
                     speed_of(stride.shift, vec3_length(reach->hull->centre) + reach->hull->radius);
    for (NearParticle *near = first; near < end; near++) {
        Packed *at = &cloth->at[near->particle], *before = &cloth->before[near->particle];
        float moved = packed_length(*at - *before);
        if (moved > most)
            *at = *before + (*at - *before) * (most / moved);
        *before = *at - near->motion;
    }
}

/* A lodged body sleeps only once its velocity is nothing, though overlap may still move it. */
static void learn_load(Guest *guest, Velocity error) {
    Velocity surprise = velocity_add_scaled((Velocity){0}, error, STEPS_PER_SECOND);
    if (guest->slow_steps == CREEP_STEPS) {
        surprise = guest->motion.next;
        surprise.linear.y += STEP_WEIGHT;
    }
    float excess = float_max(speed_of(surprise, guest->motion.solid->radius) / STEP_WEIGHT, 1);
    guest->load = velocity_add_scaled(guest->load, surprise, LOAD_SHARE / excess);
}

/* Takes the stand-in to a pose, and the cloth out of its way. */
static void sweep_to(Reaches *all, Guest *guest, Pose goal) {
    float size = speed_of(shift_between(guest->pose, goal), guest->motion.solid->radius);
    int strides = size < ASTRAY ? 0 : (int)float_min(1 + size / SWEEP_STRIDE, MAX_SWEEP_STRIDES);
    for (int i = 0; i < strides; i++) {
        Stride stride = {placing_of(guest->pose), .sweeping = true};
        stride.shift = velocity_add_scaled((Velocity){0}, shift_between(guest->pose, goal),
                                           1 / (float)(strides - i));
        guest->pose = shifted(guest->pose, stride.shift);
        stride.to = placing_of(guest->pose);
        for (int k = 0; k < guest->reach_count; k++)
            sweep_aside(all, &all->reaches[guest->first_reach + k], stride);
    }
    guest->pose = goal;
}

static float order_of(const Guest *guest) {
    return guest->motion.inverse_mass == 0 ? -INFINITY : guest->motion.frame.position.y;
}

static void welcome(ClothWorld *world, size_t index) {
    Guests *all = &world->guests;
    Guest *guest = &all->guests[index];
    bool moving = guest->motion.inverse_mass > 0;
    /* Where a stand-in had foreseen all else, what it missed is the other bodies' doing. */
    if (moving && guest->followed)
        learn_load(guest, shift_between(guest->pose, guest->motion.frame));
    if (moving)
        sweep_to(&all->reaches, guest, guest->motion.frame);
    if (!guest->followed || !moving) {
        /* One that sleeps is held up by something. */
        bool held_up = moving && !world_body_is_awake(world->def.rigid, guest->id);
        guest->load = (Velocity){.linear.y = held_up ? STEP_WEIGHT : 0};
        guest->gained = guest->drift = (Velocity){0};
        guest->slow_steps = held_up ? CREEP_STEPS : 0;
    }
    guest->followed = moving;
    guest->pose = guest->motion.frame;
    guest->handed = (Velocity){0};

    RESERVE(all->near, all->near_capacity, all->near_count + 1);
    size_t at = all->near_count++;
    for (; at > 0 && order_of(&all->guests[all->near[at - 1]]) > order_of(guest); at--)
        all->near[at] = all->near[at - 1];
    all->near[at] = index;
}

void guests_begin_step(ClothWorld *world) {
    Guests *all = &world->guests;
    drop_reaches(&all->reaches);
    all->near_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        Guest *guest = &all->guests[i];
        guest->first_reach = all->reaches.count;
        for (size_t k = 0; k < world->cloth_count; k++)
            if (cloth_is_awake(world->cloths[k]))
                gather(&all->reaches, guest, world->cloths[k]);
        guest->reach_count = all->reaches.count - guest->first_reach;
        guest->calm = CALM_STEPS;
        if (guest->reach_count > 0) {
            welcome(world, i);
            continue;
        }
        guest->pose = guest->motion.frame;
        guest->followed &= !world_body_is_awake(world->def.rigid, guest->id);
        guest->haunting_steps = 0;
    }
}

/* Its velocity in a substep if cloth had never touched it. The body gets its weight and load all at
 * once; spread over the substeps about the same mean, they can be balanced in each. */
static Velocity own_velocity(const Guest *guest, int substep) {
    if (guest->motion.inverse_mass == 0)
        return (Velocity){0};
    Velocity steady = guest->load;
    steady.linear.y -= STEP_WEIGHT;
    float early = ((float)substep - (SUBSTEPS - 1) / 2.0f) / SUBSTEPS;
    return velocity_add_scaled(velocity_add_scaled(guest->motion.next, guest->load, 1), steady,
                               early);
}

static void meet(Reaches *all, Guest *guest, int substep) {
    Velocity velocity = velocity_add_scaled(own_velocity(guest, substep), guest->gained, 1);
    Velocity shift = velocity_add_scaled((Velocity){0}, velocity, SUBSTEP_SECONDS);
    Stride stride = {placing_of(guest->pose), placing_of(shifted(guest->pose, shift)), shift,
                     guest->motion.inverse_mass, guest->motion.inverse_inertia};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        for (int i = 0; i < guest->reach_count; i++)
            reaches_touch(all, &all->reaches[guest->first_reach + i], &stride);
        if (touches_solve(all, &stride) < TRUSTED_DEPTH)
            break;
        stride.to = placing_of(shifted(guest->pose, stride.shift));
    }
    Velocity push = velocity_add_scaled(stride.shift, shift, -1);
    float yielding = vec3_dot(vec3_normalize(push.linear), stride.shift.linear) / SUBSTEP_SECONDS;
    float kept = float_clamp(1 - yielding / REBOUND_SPEED, LEAST_REBOUND, 1);
    /* The cloth was parted from a body that took the whole push, so it must yield the rest. */
    Pose damped = shifted(guest->pose, velocity_add_scaled(shift, push, kept));
    guest->pose = shifted(guest->pose, stride.shift);
    sweep_to(all, guest, damped);
    guest->gained = velocity_add_scaled(guest->gained, push, kept / SUBSTEP_SECONDS);
    guest->handed = velocity_add_scaled(guest->handed, guest->gained, 1.0f / SUBSTEPS);
}

void guests_meet(Guests *guests, int substep, bool fixed) {
    for (size_t i = 0; i < guests->near_count; i++) {
        Guest *guest = &guests->guests[guests->near[i]];
        if ((guest->motion.inverse_mass == 0) == fixed)
            meet(&guests->reaches, guest, substep);
    }
}

/* Stops a body that has long been only creeping. */
static void lodge(const Reaches *all, Guest *guest) {
    bool drawn = false;
    for (int i = 0; i < guest->reach_count; i++) {
        const Cloth *cloth = all->reaches[guest->first_reach + i].cloth;
        drawn |= cloth->hold_count > 0 && cloth->speed > CREEP_SPEED;
    }
    if (drawn || vec3_distance(guest->haunt, guest->pose.position) > HAUNT_RADIUS) {
        guest->haunt = guest->pose.position;
        guest->haunting_steps = 0;
    }
    guest->haunting_steps += guest->haunting_steps < HAUNT_STEPS;
    float limit = guest->haunting_steps < HAUNT_STEPS ? CREEP_SPEED : HAUNTING_SPEED;
    Velocity own = velocity_add_scaled(guest->motion.next, guest->load, 1);
    Velocity now = velocity_add_scaled(own, guest->handed, 1);
    guest->drift =
        velocity_add_scaled(guest->drift, velocity_add_scaled(now, guest->drift, -1), DRIFT_SHARE);
    bool slow = speed_of(guest->drift, guest->motion.solid->radius) < limit;
    guest->slow_steps = slow ? guest->slow_steps + (guest->slow_steps < CREEP_STEPS) : 0;
    if (guest->slow_steps == CREEP_STEPS) {
        guest->handed = velocity_add_scaled((Velocity){0}, own, -1);
        guest->pose = guest->motion.frame;
    }
}

/* The body is handed the mean over the step, which takes it to its stand-in. The rest comes next.
 */
void guests_end_step(ClothWorld *world) {
    for (size_t i = 0; i < world->guests.near_count; i++) {
        Guest *guest = &world->guests.guests[world->guests.near[i]];
        if (!guest->followed)
            continue;
        if (world_body_is_awake(world->def.rigid, guest->id))
            guest->calm = 0;
        guest->gained = velocity_add_scaled(guest->gained, guest->handed, -1);
        if (speed_of(guest->handed, 1) == 0) {
            guest->slow_steps = 0;
            continue;
        }
        lodge(&world->guests.reaches, guest);
        world_push_body(world->def.rigid, guest->id, guest->handed);
    }
}

void guests_share_calm(ClothWorld *world) {
    const Guests *all = &world->guests;
    for (size_t i = 0; i < all->near_count; i++) {
        Guest *guest = &all->guests[all->near[i]];
        const Reach *reaches = &all->reaches.reaches[guest->first_reach];
        for (int k = 0; guest->followed && k < 2 * guest->reach_count; k++)
            share_calm(&guest->calm, &reaches[k % guest->reach_count].cloth->calm);
    }
}
