/* Sequential impulses, as the rigid solver's, on the motions of one substep. */
#include "cloth_state.h"

/* Passes end when none moves the body or the cloth by these, m. The first is 0.07 mm/s. */
#define SETTLED_SHIFT 1e-7f
#define SETTLED_CLOTH_SHIFT 2e-5f
#define MAX_PASSES 10

static float turning_give(const Stride *stride, Vec3 arm, Vec3 direction) {
    Vec3 turn = vec3_cross(arm, direction);
    return vec3_dot(turn, symmetric_apply(&stride->inverse_inertia, turn));
}

static void prepare(Touch *touch, const Stride *stride) {
    Vec3 along = vec3_perpendicular(touch->normal), across = vec3_cross(touch->normal, along);
    touch->body_give = stride->inverse_mass + turning_give(stride, touch->arm, touch->normal);
    touch->body_slide =
        stride->inverse_mass +
        (turning_give(stride, touch->arm, along) + turning_give(stride, touch->arm, across)) / 2;
}

static inline void move_particle(Cloth *cloth, int particle, Packed change) {
    Packed *at = &cloth->at[particle];
    float floor = float_min((*at)[1], SKIN);
    *at += change;
    if ((*at)[1] < floor && is_on_table(cloth, particle)) {
        (*at)[1] = floor;
        cloth->supports[particle] = pack(VEC3_UP);
    }
}

/* False if it changed too little to matter. Raises `deepest` to how far it had to part them. */
static bool solve(Touch *touch, Stride *stride, float *deepest) {
    Cloth *cloth = touch->cloth;
    Packed normal = pack(touch->normal), arm = pack(touch->arm);
    Packed motion = -pack(stride->shift.linear) - packed_cross(pack(stride->shift.angular), arm);
    for (int k = 0; k < touch->count; k++)
        motion += (cloth->at[touch->particles[k]] - cloth->before[touch->particles[k]]) *
                  touch->weights[k];
    float parting = packed_dot(motion, normal);
    if (touch->press == 0 && parting >= touch->parting)
        return false;
    float gives[3], give = 0;
    for (int k = 0; k < touch->count; k++) {
        gives[k] = give_along(cloth, touch->particles[k], normal) * touch->weights[k];
        give += fabsf(gives[k]) * float_max(touch->weights[k], BEARING_WEIGHT);
    }
    if (give + touch->body_give == 0)
        return false;

    *deepest = float_max(*deepest, touch->parting - parting);
    float press =
        float_max(touch->press + (touch->parting - parting) / (give + touch->body_give), 0);
    Packed rub = pack(touch->rub) - (motion - normal * parting) / (give + touch->body_slide);
    float square = packed_dot(rub, rub), most = stride->sweeping ? 0 : SOLID_FRICTION * press;
    if (square > most * most)
        rub *= most / sqrtf(square);
    Packed impulse = normal * (press - touch->press) + (rub - pack(touch->rub));
    touch->press = press;
    touch->rub = unpack(rub);

    for (int k = 0; k < touch->count; k++)
        move_particle(cloth, touch->particles[k], impulse * gives[k]);
    Vec3 turn = symmetric_apply(&stride->inverse_inertia, unpack(packed_cross(arm, impulse)));
    stride->shift.linear =
        vec3_add_scaled(stride->shift.linear, unpack(impulse), -stride->inverse_mass);
    stride->shift.angular = vec3_sub(stride->shift.angular, turn);
    float size = packed_length(impulse);
    return size * stride->inverse_mass > SETTLED_SHIFT || size * give > SETTLED_CLOTH_SHIFT;
}

/* A fixed body is firm, and so is any that the cloth lies on top of. */
static void give_support(const Touch *touch, const Stride *stride) {
    if (touch->press == 0 || (stride->inverse_mass > 0 && touch->normal.y < FIRM_DOT))
        return;
    for (int k = 0; k < touch->count; k++)
        if (touch->weights[k] > BEARING_WEIGHT)
            touch->cloth->supports[touch->particles[k]] = pack(touch->normal);
}

float touches_solve(Reaches *all, Stride *stride) {
    for (int i = 0; stride->inverse_mass > 0 && i < all->touch_count; i++)
        prepare(&all->touches[i], stride);
    float deepest = 0;
    bool busy = true;
    for (int pass = 0; busy && pass < MAX_PASSES; pass++) {
        busy = false;
        for (int i = 0; i < all->touch_count; i++)
            busy |= solve(&all->touches[i], stride, &deepest);
    }
    for (int i = 0; !stride->sweeping && i < all->touch_count; i++)
        give_support(&all->touches[i], stride);
    all->touch_count = 0;
    return deepest;
}
