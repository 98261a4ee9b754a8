/* Jolt, with a tray of boxes. */
#include "jolt_world.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>

#include <vector>

#include "engine.h"

namespace {

using namespace JPH;

constexpr float WALL = 0.5f * PEER_SCALE; /* half the thickness of the floor and of each wall */
constexpr float ROUNDING = 0.0002f * PEER_SCALE;
constexpr unsigned TRAY_BODIES = 5;

struct Jolt : JoltWorld {
    using JoltWorld::JoltWorld;
    Effort effort{};
    std::vector<BodyID> dice;

    BodyID add(const Shape *shape, Vec3 position, Layer layer) {
        BodyCreationSettings body(shape, position, Quat::sIdentity(),
                                  layer == FIXED ? EMotionType::Static : EMotionType::Dynamic,
                                  layer);
        body.mFriction = SCENE_FRICTION;
        body.mRestitution = SCENE_RESTITUTION;
        body.mLinearDamping = body.mAngularDamping = 0;
        body.mMaxAngularVelocity = 500;
        return system.GetBodyInterfaceNoLock().CreateAndAddBody(body, EActivation::DontActivate);
    }
};

Vec3 vector_of(const float *v, float scale) {
    return Vec3(v[0], v[1], v[2]) * scale;
}

Ref<Shape> die_shape(const Scene *scene) {
    if (scene->cubes)
        return new BoxShape(Vec3::sReplicate(SCENE_CUBE_SIDE / 2 * PEER_SCALE), ROUNDING);
    Array<Vec3> points;
    for (const auto &vertex : scene->vertices)
        points.push_back(vector_of(vertex, PEER_SCALE));
    return ConvexHullShapeSettings(points, ROUNDING).Create().Get();
}

void *open_jolt(const Scene *scene, Effort effort) {
    RegisterDefaultAllocator();
    auto *jolt = new Jolt(TRAY_BODIES + (unsigned)scene->count);
    jolt->effort = effort;
    PhysicsSettings settings;
    settings.mNumVelocitySteps = (uint)effort.iterations;
    settings.mNumPositionSteps = (uint)effort.refinements;
    settings.mMinVelocityForRestitution = SCENE_BOUNCE_SPEED * PEER_SCALE;
    settings.mPointVelocitySleepThreshold = 2 * SCENE_REST_SPEED * PEER_SCALE;
    settings.mTimeBeforeSleep = SCENE_REST_SECONDS;
    settings.mPenetrationSlop = 0.00005f * PEER_SCALE;
    settings.mBaumgarte = 0.5f;
    jolt->system.SetPhysicsSettings(settings);
    jolt->system.SetGravity(Vec3(0, -SCENE_GRAVITY * PEER_SCALE, 0));

    const float x = SCENE_LENGTH / 2 * PEER_SCALE + WALL, z = SCENE_WIDTH / 2 * PEER_SCALE + WALL;
    Ref<Shape> block = new BoxShape(Vec3::sReplicate(WALL), ROUNDING), die = die_shape(scene);
    for (Vec3 centre :
         {Vec3(0, -WALL, 0), Vec3(x, 0, 0), Vec3(-x, 0, 0), Vec3(0, 0, z), Vec3(0, 0, -z)})
        jolt->add(block, centre, Jolt::FIXED);
    for (int i = 0; i < scene->count; i++)
        jolt->dice.push_back(jolt->add(die, Vec3(0, (float)i * 2 + 2, 0), Jolt::MOVING));
    jolt->system.OptimizeBroadPhase();
    return jolt;
}

float cast_jolt(void *engine, DieState *dice) {
    auto *jolt = static_cast<Jolt *>(engine);
    BodyInterface &bodies = jolt->system.GetBodyInterfaceNoLock();
    const DieState *start = dice;
    for (BodyID id : jolt->dice) {
        const float *q = start->rotation;
        bodies.SetPositionRotationAndVelocity(
            id, vector_of(start->position, PEER_SCALE), Quat(q[0], q[1], q[2], q[3]).Normalized(),
            vector_of(start->velocity, PEER_SCALE), vector_of(start->spin, 1));
        start++;
    }
    int rate = jolt->effort.steps_per_second, steps = 0;
    for (; steps < SCENE_MAX_SECONDS * rate &&
           jolt->system.GetNumActiveBodies(EBodyType::RigidBody) > 0;
         steps++)
        jolt->step(1.0f / (float)rate);
    for (BodyID id : jolt->dice) {
        for (uint axis = 0; axis < 3; axis++)
            dice->position[axis] = bodies.GetPosition(id)[axis] / PEER_SCALE;
        for (uint axis = 0; axis < 4; axis++)
            dice->rotation[axis] = bodies.GetRotation(id).GetXYZW()[axis];
        dice++;
    }
    return (float)steps / (float)rate;
}

void close_jolt(void *engine) {
    delete static_cast<Jolt *>(engine);
}

} // namespace

const Engine engine_jolt = {"Jolt", open_jolt, cast_jolt, close_jolt};
