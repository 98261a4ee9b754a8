/* Bullet, with a tray of boxes. */
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "engine.h"

namespace {

constexpr float WALL = 0.5f * PEER_SCALE; /* half the thickness of the floor and of each wall */

struct Bullet {
    Effort effort{};
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> tray, dice;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

    std::unique_ptr<btRigidBody> add(float mass, float inertia, const btVector3 &position) {
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shapes.back().get(),
                                                      btVector3(inertia, inertia, inertia));
        info.m_startWorldTransform.setOrigin(position);
        /* Bullet multiplies the two bodies' figures. */
        info.m_friction = std::sqrt(SCENE_FRICTION);
        info.m_restitution = std::sqrt(SCENE_RESTITUTION);
        info.m_linearSleepingThreshold = SCENE_REST_SPEED * PEER_SCALE;
        info.m_angularSleepingThreshold = SCENE_REST_SPIN;
        auto body = std::make_unique<btRigidBody>(info);
        body->setFlags(0);
        world.addRigidBody(body.get());
        return body;
    }
};

btVector3 vector_of(const float *v, float scale) {
    return btVector3(v[0], v[1], v[2]) * scale;
}

std::unique_ptr<btCollisionShape> die_shape(const Scene *scene) {
    if (scene->cubes)
        return std::make_unique<btBoxShape>(btVector3(1, 1, 1) * SCENE_CUBE_SIDE / 2 * PEER_SCALE);
    auto hull = std::make_unique<btConvexHullShape>();
    /* The margin lies outside a hull, so shrink it by as much. */
    const float margin = 0.0002f * PEER_SCALE, inradius = 0.010f * PEER_SCALE;
    for (const auto &vertex : scene->vertices)
        hull->addPoint(vector_of(vertex, PEER_SCALE * (1 - margin / inradius)));
    hull->setMargin(margin);
    return hull;
}

void *open_bullet(const Scene *scene, Effort effort) {
    auto *bullet = new Bullet;
    bullet->effort = effort;
    gDeactivationTime = SCENE_REST_SECONDS;
    bullet->world.setGravity(btVector3(0, -SCENE_GRAVITY * PEER_SCALE, 0));
    bullet->world.getSolverInfo().m_numIterations = effort.iterations;
    bullet->world.getSolverInfo().m_restitutionVelocityThreshold = SCENE_BOUNCE_SPEED * PEER_SCALE;
    bullet->world.getSolverInfo().m_splitImpulsePenetrationThreshold = -0.0001f * PEER_SCALE;
    bullet->world.getSolverInfo().m_erp2 = 0.5f;
    bullet->world.setForceUpdateAllAabbs(false);

    const float x = SCENE_LENGTH / 2 * PEER_SCALE + WALL, z = SCENE_WIDTH / 2 * PEER_SCALE + WALL;
    bullet->shapes.push_back(std::make_unique<btBoxShape>(btVector3(WALL, WALL, WALL)));
    for (const btVector3 &centre : {btVector3(0, -WALL, 0), btVector3(x, 0, 0), btVector3(-x, 0, 0),
                                    btVector3(0, 0, z), btVector3(0, 0, -z)})
        bullet->tray.push_back(bullet->add(0, 0, centre));
    bullet->shapes.push_back(die_shape(scene));
    float inertia = scene->inertia / scene->mass * PEER_SCALE * PEER_SCALE;
    for (int i = 0; i < scene->count; i++)
        bullet->dice.push_back(bullet->add(1, inertia, btVector3(0, (float)i * 2 + 2, 0)));
    return bullet;
}

float cast_bullet(void *engine, DieState *dice) {
    auto *bullet = static_cast<Bullet *>(engine);
    const DieState *start = dice;
    for (auto &body : bullet->dice) {
        const float *q = start->rotation;
        body->setCenterOfMassTransform(btTransform(btQuaternion(q[0], q[1], q[2], q[3]),
                                                   vector_of(start->position, PEER_SCALE)));
        body->setLinearVelocity(vector_of(start->velocity, PEER_SCALE));
        body->setAngularVelocity(vector_of(start->spin, 1));
        body->activate(true);
        start++;
    }
    auto awake = [](const auto &body) { return body->isActive(); };
    int rate = bullet->effort.steps_per_second, steps = 0;
    for (; steps < SCENE_MAX_SECONDS * rate &&
           std::any_of(bullet->dice.begin(), bullet->dice.end(), awake);
         steps++)
        bullet->world.stepSimulation(1.0f / (float)rate, 0);
    for (auto &body : bullet->dice) {
        for (int axis = 0; axis < 3; axis++)
            dice->position[axis] = body->getCenterOfMassPosition()[axis] / PEER_SCALE;
        for (int axis = 0; axis < 4; axis++)
            dice->rotation[axis] = body->getOrientation()[axis];
        dice++;
    }
    return (float)steps / (float)rate;
}

void close_bullet(void *engine) {
    delete static_cast<Bullet *>(engine);
}

} // namespace

const Engine engine_bullet = {"Bullet", open_bullet, cast_bullet, close_bullet};
