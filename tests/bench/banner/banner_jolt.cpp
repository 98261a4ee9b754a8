/* Jolt's soft body at its cheapest: the grid's edges and tethers, with no shear, bending or
 * self-collision. */
#include "jolt_world.hpp"

#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>

#include "banner.h"

namespace {

using namespace JPH;
using Settings = SoftBodySharedSettings;

constexpr uint SIDE = BANNER_PARTICLES;

/* Perfectly stiff edges blow up at one iteration a substep. */
constexpr float COMPLIANCE = 1e-8f;

struct Banner : JoltWorld {
    using JoltWorld::JoltWorld;
    const Body *body = nullptr;
};

Ref<Settings> weave() {
    Ref<Settings> cloth = new Settings;
    for (uint i = 0; i < SIDE * SIDE; i++) {
        uint x = i % SIDE, z = i / SIDE;
        bool pinned = i == 0 || i == SIDE - 1;
        cloth->mVertices.emplace_back(Float3((float)x * BANNER_CELL, 0, (float)z * BANNER_CELL),
                                      Float3(0, 0, 0), pinned ? 0.0f : 1.0f);
        if (x > 0)
            cloth->mEdgeConstraints.emplace_back(i - 1, i, COMPLIANCE);
        if (z > 0)
            cloth->mEdgeConstraints.emplace_back(i - SIDE, i, COMPLIANCE);
        if (x > 0 && z > 0) {
            cloth->AddFace(Settings::Face(i - SIDE - 1, i - 1, i));
            cloth->AddFace(Settings::Face(i - SIDE - 1, i, i - SIDE));
        }
        /* A tether to each pin needs a third fewer substeps than one to the nearer. */
        for (uint pin = 0; !pinned && pin < SIDE; pin += SIDE - 1)
            cloth->mLRAConstraints.emplace_back(pin, i, 0.0f);
    }
    cloth->CalculateEdgeLengths();
    cloth->CalculateLRALengths();
    cloth->Optimize();
    return cloth;
}

void *open_banner(int substeps) {
    RegisterDefaultAllocator();
    auto *banner = new Banner(1);
    SoftBodyCreationSettings def(weave(), RVec3::sZero(), Quat::sIdentity(), Banner::MOVING);
    def.mNumIterations = (uint)substeps;
    def.mUpdatePosition = def.mAllowSleeping = false;
    BodyInterface &bodies = banner->system.GetBodyInterfaceNoLock();
    banner->body = bodies.CreateSoftBody(def);
    bodies.AddBody(banner->body->GetID(), EActivation::Activate);
    return banner;
}

void tick(void *banner) {
    static_cast<Banner *>(banner)->step(1.0f / 60);
}

void place(void *banner, int particle, float position[3]) {
    const auto *motion = static_cast<const SoftBodyMotionProperties *>(
        static_cast<Banner *>(banner)->body->GetMotionProperties());
    for (uint axis = 0; axis < 3; axis++)
        position[axis] = motion->GetVertex((uint)particle).mPosition[axis];
}

void close_banner(void *banner) {
    delete static_cast<Banner *>(banner);
}

} // namespace

const BannerEngine banner_jolt = {"Jolt", open_banner, tick, place, close_banner};
