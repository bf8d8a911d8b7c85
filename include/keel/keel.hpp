// All of Keel's core. Add <keel/box2d.hpp> or <keel/jolt.hpp> for a solver.
//
// Tools that few files need have headers of their own: <keel/debug_draw.hpp>, <keel/replay.hpp>,
// <keel/difference.hpp>, <keel/solver_registry.hpp>, <keel/tiles.hpp>, <keel/terrain.hpp>,
// <keel/ragdoll.hpp>, <keel/triangulate.hpp>, <keel/level_stamp.hpp> and <keel/eigen.hpp>.
#pragma once

/// @mainpage
/// Keel is one physics API for 2D and 3D games, over Box2D, Jolt or a solver of your own. This is
/// the reference of its headers; the guides are in the repository's `docs` folder.
///
/// Start at keel::PhysicsWorld. It takes descriptions, such as keel::BodyDesc, and gives handles,
/// such as keel::RigidBody. Every handle also has `id()`, converts to that id and compares with
/// `==`. A call that can fail returns a keel::Result.
///
/// | For | See |
/// |---|---|
/// | Setting up | options.hpp, box2d.hpp, jolt.hpp, capabilities.hpp |
/// | Objects | body.hpp, collider.hpp, shapes.hpp, joint_desc.hpp, character.hpp, field.hpp |
/// | Vehicles | vehicle_desc.hpp, vehicle.hpp |
/// | Events and queries | events.hpp, subscription.hpp, keel/queries.hpp |
/// | Rollback and replays | snapshot.hpp, snapshot_ring.hpp, replay.hpp |
/// | Optional modules | keel::io, keel::scene, keel::ecs, keel::nav, keel::TuningPanel |
/// | A solver of your own | keel::SolverAdapter, conformance.hpp |
///
/// Each header's page opens with the rules for all that is in it. Members are listed as they are
/// declared, and one comment may cover several neighbours. A bare `Result` is `Result<>`.

#include "keel/body.hpp"
#include "keel/body_desc.hpp"
#include "keel/capabilities.hpp"
#include "keel/character.hpp"
#include "keel/checksum.hpp"
#include "keel/collider.hpp"
#include "keel/contact_hook.hpp"
#include "keel/events.hpp"
#include "keel/field.hpp"
#include "keel/fixed_stepper.hpp"
#include "keel/ids.hpp"
#include "keel/job_system.hpp"
#include "keel/joint.hpp"
#include "keel/joint_desc.hpp"
#include "keel/limits.hpp"
#include "keel/material.hpp"
#include "keel/math.hpp"
#include "keel/options.hpp"
#include "keel/portable_math.hpp"
#include "keel/pose_interpolator.hpp"
#include "keel/queries.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"
#include "keel/snapshot.hpp"
#include "keel/snapshot_ring.hpp"
#include "keel/statistics.hpp"
#include "keel/stored_shape.hpp"
#include "keel/subscription.hpp"
#include "keel/vehicle.hpp"
#include "keel/vehicle_desc.hpp"
#include "keel/world.hpp"
