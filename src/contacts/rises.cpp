#include "contacts/rises.hpp"

#include "contacts/each_hit.hpp"
#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "core/locks.hpp"
#include "core/solver_link.hpp"

namespace keel::detail {

bool canBeLifted(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  const BodyRecord& body = state.bodies[other.body];
  return body.yields() && !body.carries(other.id) && mayBlock(state, own, other);
}

void Rises::raise(ColliderId collider, float rise) {
  constexpr float kLeastRise = 1e-3F;  // of the collider's thickness; less is a cast's rounding
  const ColliderRecord& record = state_.colliders[collider];
  if (rise > kLeastRise * record.spec->shape.thickness && !isLocked(record.body))
    raiseBody(record.body, rise);
}

const Map<BodyId, float>& Rises::spread() {
  while (!pending_.empty()) {
    const BodyId body = pending_.extract(pending_.begin()).value();
    const float rise = rises_[body];
    raiseAssembly(body, rise);
    for (const ColliderId collider : state_.bodies[body].colliders)
      raiseStacked(state_.colliders[collider], rise);
  }
  return rises_;
}

bool Rises::isLocked(BodyId body) const {
  const AxisLocks locks = translationLocks(*state_.bodies[body].settings, world_.dimension);
  return length(up_ - unlockedPart(up_, locks)) > kLeastNormalUp;
}

void Rises::raiseBody(BodyId body, float rise) {
  float& known = rises_[body];
  if (rise <= known) return;
  known = rise;
  pending_.insert(body);
}

void Rises::raiseStacked(const ColliderRecord& under, float rise) {
  if (!isQueryable(world_, under) || state_.bodies[under.body].carries(under.id)) return;
  EachHit sink([&](ColliderId id) { return canBeLifted(state_, under, state_.colliders[id]); },
               [&](const SolverHit& hit) {
                 const BodyId above = state_.colliders[hit.collider].body;
                 if (dot(hit.normal, up_) >= -kLeastNormalUp || assemblyOf(above).anchored) return;
                 raise(hit.collider, rise - (hit.distance > kTouchingMargin ? hit.distance : 0));
               });
  askSolver(
      world_,
      SolverShapeCast{under.spec->shape.solver, state_.poseOf(under), up_, rise + kTouchingMargin},
      sink);
}

void Rises::raiseAssembly(BodyId body, float rise) {
  Assembly& assembly = assemblyOf(body);
  if (assembly.anchored || rise <= assembly.rise) return;
  assembly.rise = rise;
  for (const BodyId member : assembly.members) raiseBody(member, rise);
}

Rises::Assembly& Rises::assemblyOf(BodyId body) {
  const auto [known, isNew] = assemblyIndexes_.try_emplace(body, assemblies_.size());
  if (!isNew) return assemblies_[known->second];

  Assembly& assembly = assemblies_.emplace_back(Assembly{{body}});
  for (std::size_t next = 0; next < assembly.members.size(); ++next) {
    const BodyId member = assembly.members[next];
    assembly.anchored = assembly.anchored || isLocked(member);
    for (const JointId id : state_.bodies[member].joints) {
      const JointDesc& joint = state_.joints[id].spec->desc;
      const BodyId other = joint.bodyA == member ? joint.bodyB : joint.bodyA;
      if (!state_.joints[id].spec->rigid || (other && !state_.bodies[other].settings->enabled)) {
        continue;
      }
      if (!other || !state_.bodies[other].yields()) {
        assembly.anchored = true;
      } else if (assemblyIndexes_.try_emplace(other, known->second).second) {
        assembly.members.push_back(other);
      }
    }
  }
  return assembly;
}

}  // namespace keel::detail
