/* The Open Dynamics Engine, with a tray of planes. */
#include <ode/ode.h>
#include <stdlib.h>

#include "alloc.h"
#include "engine.h"

#define MAX_CONTACTS 4
#define FACES 20
#define VERTICES 12

typedef struct {
    int count;
    Effort effort;
    dWorldID world;
    dSpaceID space, tray;
    dJointGroupID contacts;
    dBodyID bodies[SCENE_MAX_DICE];
    dReal planes[FACES][4], points[VERTICES][3];
    unsigned polygons[FACES][4];
} Ode;

static void describe_hull(Ode *ode, const Scene *scene) {
    for (int i = 0; i < VERTICES; i++)
        for (int axis = 0; axis < 3; axis++)
            ode->points[i][axis] = scene->vertices[i][axis] * PEER_SCALE;
    for (int face = 0; face < FACES; face++) {
        dReal *plane = ode->planes[face];
        ode->polygons[face][0] = 3;
        for (int i = 0; i < 3; i++) {
            ode->polygons[face][i + 1] = scene->corners[face][i];
            dAddVectors3(plane, plane, ode->points[scene->corners[face][i]]);
        }
        plane[3] = dCalcVectorLength3(plane) / 3;
        dNormalize3(plane);
    }
}

static void add_die(Ode *ode, const Scene *scene, int index) {
    dReal side = SCENE_CUBE_SIDE * PEER_SCALE, inertia = scene->inertia / scene->mass;
    inertia *= PEER_SCALE * PEER_SCALE;
    dMass mass;
    dMassSetParameters(&mass, 1, 0, 0, 0, inertia, inertia, inertia, 0, 0, 0);
    dBodyID body = ode->bodies[index] = dBodyCreate(ode->world);
    dBodySetMass(body, &mass);
    dBodySetGyroscopicMode(body, 0);
    dGeomSetBody(scene->cubes ? dCreateBox(ode->space, side, side, side)
                              : dCreateConvex(ode->space, ode->planes[0], FACES, ode->points[0],
                                              VERTICES, ode->polygons[0]),
                 body);
}

static void *open_ode(const Scene *scene, Effort effort) {
    dInitODE();
    Ode *ode = ALLOC(Ode, 1);
    *ode = (Ode){scene->count, effort, dWorldCreate()};
    ode->space = scene->count > 10 ? dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY)
                                   : dSimpleSpaceCreate(NULL);
    ode->tray = dSimpleSpaceCreate(NULL);
    ode->contacts = dJointGroupCreate(0);
    dWorldSetGravity(ode->world, 0, -SCENE_GRAVITY * PEER_SCALE, 0);
    dWorldSetERP(ode->world, 0.5);
    dWorldSetCFM(ode->world, 1e-6);
    dWorldSetContactSurfaceLayer(ode->world, 0.00005 * PEER_SCALE);
    dWorldSetContactMaxCorrectingVel(ode->world, 0.05 * PEER_SCALE);
    dWorldSetQuickStepNumIterations(ode->world, effort.iterations);
    dWorldSetAutoDisableFlag(ode->world, 1);
    dWorldSetAutoDisableLinearThreshold(ode->world, SCENE_REST_SPEED * PEER_SCALE);
    dWorldSetAutoDisableAngularThreshold(ode->world, SCENE_REST_SPIN);
    dWorldSetAutoDisableTime(ode->world, SCENE_REST_SECONDS);
    dWorldSetAutoDisableSteps(ode->world, 1);
    dCreatePlane(ode->tray, 0, 1, 0, 0);
    for (int side = -1; side <= 1; side += 2) {
        dCreatePlane(ode->tray, side, 0, 0, -SCENE_LENGTH / 2 * PEER_SCALE);
        dCreatePlane(ode->tray, 0, 0, side, -SCENE_WIDTH / 2 * PEER_SCALE);
    }
    describe_hull(ode, scene);
    for (int i = 0; i < scene->count; i++)
        add_die(ode, scene, i);
    return ode;
}

static void touch(void *context, dGeomID first, dGeomID second) {
    Ode *ode = context;
    dBodyID a = dGeomGetBody(first), b = dGeomGetBody(second);
    /* A sleeping die needs its floor in the step in which another wakes it. */
    if (a && b && !dBodyIsEnabled(a) && !dBodyIsEnabled(b))
        return;
    dContact contacts[MAX_CONTACTS];
    int count = dCollide(first, second, MAX_CONTACTS, &contacts[0].geom, sizeof(dContact));
    for (int i = 0; i < count; i++) {
        contacts[i].surface = (dSurfaceParameters){
            .mode = dContactBounce | dContactApprox1,
            .mu = SCENE_FRICTION,
            .bounce = SCENE_RESTITUTION,
            .bounce_vel = SCENE_BOUNCE_SPEED * PEER_SCALE,
        };
        dJointAttach(dJointCreateContact(ode->world, ode->contacts, &contacts[i]), a, b);
    }
}

static bool any_awake(const Ode *ode) {
    for (int i = 0; i < ode->count; i++)
        if (dBodyIsEnabled(ode->bodies[i]))
            return true;
    return false;
}

static float cast_ode(void *engine, DieState *dice) {
    Ode *ode = engine;
    for (int i = 0; i < ode->count; i++) {
        const float *p = dice[i].position, *q = dice[i].rotation, *v = dice[i].velocity;
        dBodySetPosition(ode->bodies[i], p[0] * PEER_SCALE, p[1] * PEER_SCALE, p[2] * PEER_SCALE);
        dBodySetQuaternion(ode->bodies[i], (dQuaternion){q[3], q[0], q[1], q[2]});
        dBodySetLinearVel(ode->bodies[i], v[0] * PEER_SCALE, v[1] * PEER_SCALE, v[2] * PEER_SCALE);
        dBodySetAngularVel(ode->bodies[i], dice[i].spin[0], dice[i].spin[1], dice[i].spin[2]);
        dBodyEnable(ode->bodies[i]);
    }
    int rate = ode->effort.steps_per_second, steps = 0;
    for (; steps < SCENE_MAX_SECONDS * rate && any_awake(ode); steps++) {
        dSpaceCollide(ode->space, ode, touch);
        dSpaceCollide2((dGeomID)ode->space, (dGeomID)ode->tray, ode, touch);
        (ode->effort.iterations ? dWorldQuickStep : dWorldStep)(ode->world, 1.0 / rate);
        dJointGroupEmpty(ode->contacts);
    }
    for (int i = 0; i < ode->count; i++) {
        for (int axis = 0; axis < 3; axis++)
            dice[i].position[axis] = (float)dBodyGetPosition(ode->bodies[i])[axis] / PEER_SCALE;
        for (int axis = 0; axis < 4; axis++)
            dice[i].rotation[axis] = (float)dBodyGetQuaternion(ode->bodies[i])[(axis + 1) % 4];
    }
    return (float)steps / (float)rate;
}

static void close_ode(void *engine) {
    Ode *ode = engine;
    dJointGroupDestroy(ode->contacts);
    dSpaceDestroy(ode->space);
    dSpaceDestroy(ode->tray);
    dWorldDestroy(ode->world);
    free(ode);
    dCloseODE();
}

const Engine engine_ode = {"ODE", open_ode, cast_ode, close_ode};
