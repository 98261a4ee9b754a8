/* What any Jolt scene needs around it: one thread, and a layer each for fixed and moving things. */
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>

struct JoltLibrary {
    JoltLibrary() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    ~JoltLibrary() {
        JPH::UnregisterTypes();
        delete JPH::Factory::sInstance;
    }
};

struct JoltWorld {
    enum Layer : JPH::ObjectLayer { FIXED, MOVING, LAYERS };
    static constexpr unsigned SCRATCH_BYTES = 32 << 20, PAIRS_PER_BODY = 16;

    JoltLibrary library;
    JPH::TempAllocatorImpl scratch{SCRATCH_BYTES};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::BroadPhaseLayerInterfaceTable layers{LAYERS, LAYERS};
    JPH::ObjectLayerPairFilterTable pairs{LAYERS};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> filter;
    JPH::PhysicsSystem system;

    explicit JoltWorld(unsigned bodies) {
        for (Layer layer : {FIXED, MOVING}) {
            layers.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
            pairs.EnableCollision(layer, MOVING);
        }
        filter = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(layers, LAYERS, pairs,
                                                                           LAYERS);
        system.Init(bodies, 1, PAIRS_PER_BODY * bodies, PAIRS_PER_BODY * bodies, layers, *filter,
                    pairs);
    }

    void step(float seconds) {
        system.Update(seconds, 1, &scratch, &jobs);
    }
};
