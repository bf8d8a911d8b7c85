#include "core/solver_link.hpp"

#include <algorithm>
#include "core/activity.hpp"
#include "core/locks.hpp"
#include "core/surfaces.hpp"

namespace keel::detail {

namespace {

bool isForSolver(const State& state, BodyId id) {
  const BodyRecord* record = state.bodies.find(id);
  return record != nullptr && record->settings->enabled;
}

Result<> createPiece(World& world, std::span<const BodyId> bodies) {
  const State& state = world.state;
  Vector<SolverBody>& batch = world.scratch.solverBodies;
  Vector<SolverCollider>& colliders = world.scratch.solverColliders;
  for (const BodyId id : bodies) {
    if (!isForSolver(state, id)) continue;
    const BodyRecord& record = state.bodies[id];
    batch.push_back(toSolver(world, record, state.motionOf(record)));
    for (const ColliderId collider : record.colliders)
      colliders.push_back(toSolver(world, state.colliders[collider]));
  }
  std::span<const SolverCollider> remaining = colliders;
  for (SolverBody& body : batch) {
    body.colliders = remaining.first(state.bodies[body.id].colliders.size());
    remaining = remaining.subspan(body.colliders.size());
  }
  Result<> created = batch.empty() ? Result<>() : world.adapter->createBodies(batch);
  batch.clear();
  releaseScratch(colliders);
  return created;
}

}  // namespace

SolverCollider toSolver(const World& world, const ColliderRecord& collider) {
  const ColliderSpec& spec = *collider.spec;
  return {collider.id,      spec.shape.solver, spec.offset, materialOf(world, spec),
          spec.desc.sensor, spec.desc.filter};
}

MassProperties solverMass(const BodyRecord& body, const MassProperties& mass) {
  return body.dynamic() ? mass : MassProperties{};
}

SolverBody toSolver(const World& world, const BodyRecord& body, const Motion& motion) {
  const BodySettings& settings = *body.settings;
  SolverBody solver{.id = body.id, .type = settings.type, .pose = motion.frame()};
  if (!body.asleep) {
    solver.linearVelocity = motion.linear;
    solver.angularVelocity = motion.angular;
  }
  if (!body.dynamic()) return solver;

  solver.mass = *body.mass;
  solver.linearDamping = settings.linearDamping;
  solver.angularDamping = settings.angularDamping;
  solver.gravityScale = settings.gravityScale;
  solver.ccd = settings.ccd;
  if (settings.ccdPredictionDistance) {
    solver.ccdPredictionDistance = *settings.ccdPredictionDistance * world.si.length;
  }
  solver.lockTranslation = translationLocks(settings, world.dimension);
  solver.lockRotation = rotationLocks(settings, world.dimension);
  solver.canSleep = settings.canSleep;
  solver.sleeping = body.asleep;
  return solver;
}

bool checkAdapter(const Result<>& outcome, Checker& check) {
  return outcome.ok() ||
         check.refuse(outcome.error().code, {}, "the solver refused: {}", outcome.error().message);
}

void withdrawBody(World& world, Checker& check, BodyId body) {
  announce(world, check, body, BodyChange::Detaching);
  if (world.state.bodies[body].settings->enabled) world.adapter->destroyBodies({&body, 1});
}

// Bodies are created in batches that fit the cache, since the solver's records are as large as the
// bodies' own.
Result<> createInSolver(World& world, std::span<const BodyId> bodies) {
  constexpr std::size_t kPiece = 128;
  const State& state = world.state;
  world.adapter->reserve(state.bodies.slotCount(), state.colliders.slotCount());
  for (std::size_t done = 0; done < bodies.size(); done += kPiece) {
    Result<> created =
        createPiece(world, bodies.subspan(done, std::min(kPiece, bodies.size() - done)));
    if (created) continue;
    for (const BodyId& id : bodies.first(done)) {
      if (isForSolver(state, id)) world.adapter->destroyBodies({&id, 1});
    }
    return created;
  }
  return {};
}

bool submitBodies(World& world, std::span<const BodyId> bodies, Checker& check) {
  const Result<> created = createInSolver(world, bodies);
  if (created) return true;
  for (const BodyId id : bodies) {
    if (!isForSolver(world.state, id)) continue;
    const SharedArray<JointId>& joints = world.state.bodies[id].joints;
    world.lostBodies.push_back(id);
    world.lostJoints.insert(world.lostJoints.end(), joints.begin(), joints.end());
  }
  return failSolver(world, created.error(), check);
}

bool submitBody(World& world, BodyId body, Checker& check) {
  if (submitBodies(world, {&body, 1}, check)) announce(world, check, body, BodyChange::Attaching);
  return !world.failure;
}

bool refilter(World& world, ColliderId collider, Checker& check) {
  markEdited(world.state, collider);
  const ColliderRecord& record = world.state.colliders[collider];
  const BodyRecord& body = world.state.bodies[record.body];
  if (!body.settings->enabled) return true;
  if (world.tuning != nullptr) {
    world.tuning->setColliderFilter(collider, record.desc().sensor, record.desc().filter);
    return true;
  }
  const SolverCollider rebuilt = toSolver(world, record);
  const Result<> changed = world.adapter->changeColliders(
      {body.id, {&collider, 1}, {&rebuilt, 1}, solverMass(body, *body.mass)});
  return changed.ok() || failSolver(world, changed.error(), check);
}

// Refiltering either body is enough. A static one is avoided, because it may be a whole level.
void refilterPair(World& world, BodyId a, BodyId b, Checker& check) {
  const BodyId side = world.state.bodies[a].settings->type == BodyType::Static ? b : a;
  for (const ColliderId collider : world.state.bodies[side].colliders) {
    if (!refilter(world, collider, check)) return;
  }
}

bool failSolver(World& world, const Error& cause, Checker& check) {
  world.failure = cause;
  return check.refuse(ErrorCode::SolverFailed, {}, "the solver failed: {}", cause.message);
}

}  // namespace keel::detail
