// All of Keel's core. Add <keel/box2d.hpp> or <keel/jolt.hpp> for a solver.
//
// Tools that few files need have headers of their own: <keel/debug_draw.hpp>, <keel/replay.hpp>,
// <keel/difference.hpp>, <keel/solver_registry.hpp>, <keel/tiles.hpp>, <keel/terrain.hpp>,
// <keel/ragdoll.hpp>, <keel/triangulate.hpp>, <keel/level_stamp.hpp> and <keel/eigen.hpp>.
#pragma once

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
#include "keel/pose_interpolator.hpp"
#include "keel/queries.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"
#include "keel/snapshot.hpp"
#include "keel/snapshot_ring.hpp"
#include "keel/statistics.hpp"
#include "keel/subscription.hpp"
#include "keel/world.hpp"
