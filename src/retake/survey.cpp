#include "retake/survey.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "contacts/each_hit.hpp"
#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "core/solver_link.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/parting.hpp"
#include "math/unit_pose.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// How far a member may stray from the flight that was surveyed, in metres.
constexpr float kLeeway = 0.01F;

// A query on a mesh takes time in the square of its margin, so a long flight is taken in parts.
constexpr float kMostMeshMargin = 0.5F;

// Refusing every collider makes an overlap query one of bounds alone.
class CandidateSink final : public HitSink {
 public:
  CandidateSink(ColliderId own, Vector<ColliderId>& found) : own_(own), found_(found) {}
  bool accepts(ColliderId collider) override {
    if (collider != own_) found_.push_back(collider);
    return false;
  }
  float add(const SolverHit& /*hit*/) override { return kInfinity; }

 private:
  ColliderId own_;
  Vector<ColliderId>& found_;
};

class PieceSink final : public HitSink {
 public:
  PieceSink(ColliderId only, Vector<SolverHit>& hits) : only_(only), hits_(hits) {}
  bool accepts(ColliderId collider) override { return collider == only_; }
  float add(const SolverHit& hit) override {
    hits_.push_back(hit);
    return kInfinity;
  }

 private:
  ColliderId only_;
  Vector<SolverHit>& hits_;
};

bool passesThrough(const Bounds& box, Vec3 from, Vec3 travel) {
  float entry = 0;
  float exit = 1;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const float toLow = box.low.*axis - from.*axis;
    const float toHigh = box.high.*axis - from.*axis;
    const float along = travel.*axis;
    if (toLow > std::max(along, 0.0F) || toHigh < std::min(along, 0.0F)) return false;
    if (along == 0) continue;
    entry = std::max(entry, (along > 0 ? toLow : toHigh) / along);
    exit = std::min(exit, (along > 0 ? toHigh : toLow) / along);
  }
  return entry <= exit;
}

// A pair of members is looked at from the smaller, so that its plane turns with the larger.
bool isSmaller(const ColliderRecord& a, const ColliderRecord& b) {
  return std::pair(lengthSquared(a.spec->shape.bounds.halfExtents()), a.id) <
         std::pair(lengthSquared(b.spec->shape.bounds.halfExtents()), b.id);
}

// Other pairs are of two dynamic bodies, and are guarded only while they could pass each other.
bool isAlwaysGuarded(const BodyRecord& own, const BodyRecord& other) {
  return !other.dynamic() || own.controller || meetsDynamicBodies(own.settings->ccd) ||
         meetsDynamicBodies(other.settings->ccd);
}

}  // namespace

void Survey::begin(Group& group, Movers& movers, const Neighbours* neighbours) {
  group_ = &group;
  movers_ = &movers;
  neighbours_ = neighbours;
  seams_.begin();
}

float Survey::look(float seconds) {
  const State& state = group_->world().state;
  seconds_ = seconds;
  encounters_.clear();
  surveyed_.clear();
  for (std::size_t member = 0; member < group_->memberCount(); ++member) {
    surveyed_.push_back((*group_)[member].flight);
    for (const ColliderId id : (*group_)[member].record->colliders) {
      if (!state.colliders[id].desc().sensor && !(*group_)[member].record->carries(id))
        lookFrom(member, state.colliders[id]);
    }
  }
  return seconds_;
}

bool Survey::stillHolds(float seconds) const {
  const State& state = group_->world().state;
  for (std::size_t member = 0; member < surveyed_.size(); ++member) {
    Flight change = (*group_)[member].flight;
    change.linear -= surveyed_[member].linear;
    change.angular -= surveyed_[member].angular;
    for (const ColliderId id : (*group_)[member].record->colliders) {
      const Sway sway(*state.colliders[id].spec, change, seconds);
      if (sizeOf(change.linear) * seconds + sway.swing > kLeeway) return false;
    }
  }
  return true;
}

float Survey::nearGapOf(std::size_t member) const {
  const Participant& body = (*group_)[member];
  const BodySettings& settings = *body.record->settings;
  if (settings.ccd != CcdMode::Speculative) return kNearGap;
  const float travel = sizeOf(body.flight.linear) * group_->step().seconds();
  const std::optional<float> most = settings.ccdPredictionDistance;
  return std::max(kNearGap, most ? std::min(*most * group_->world().si.length, travel) : travel);
}

void Survey::lookFrom(std::size_t member, const ColliderRecord& collider) {
  const State& state = group_->world().state;
  const Sway sway(*collider.spec, (*group_)[member].flight, seconds_);
  findCandidates(member, collider, sway);
  const std::size_t parts = solidsIn(collider.spec->shape.solver.geometry).size();
  for (std::uint32_t part = 0; part < parts; ++part) {
    const std::size_t first = encounters_.size();
    for (const ColliderId id : candidates_) {
      const ColliderRecord& other = state.colliders[id];
      lookAt({member, group_->meet(other.body), &collider, &other, part}, sway);
    }
    hideFlushPieces(first);
  }
}

bool Survey::heeds(const BodyRecord& own, const BodyRecord& other) const {
  return isAlwaysGuarded(own, other) ||
         (neighbours_ != nullptr && neighbours_->touched(own.id, other.id));
}

// `travel` is that in the time which is surveyed.
bool Survey::couldPass(const BodyRecord& body, float travel, float thickness) const {
  return body.settings->ccd != CcdMode::Disabled &&
         travel * group_->step().seconds() > kPassingShare * thickness * seconds_;
}

// Returns false if the pair is left to the solver.
bool Survey::guard(Encounter& encounter, const Sway& sway) const {
  const Participant& own = (*group_)[encounter.own];
  const Participant& other = (*group_)[encounter.other];
  encounter.give = kSafeShare * encounter.thickness;
  encounter.guarded = encounter.bounces || isAlwaysGuarded(*own.record, *other.record);
  if (encounter.guarded) return true;

  const ColliderSpec& otherSpec = *encounter.otherCollider->spec;
  const float both = encounter.ownCollider->spec->shape.thickness + otherSpec.shape.thickness;
  const float travel = sizeOf(own.flight.linear - other.flight.linear) * seconds_ + sway.swing;
  encounter.give = kPassingShare * both;
  encounter.guarded =
      couldPass(*own.record, travel, both) && couldPass(*other.record, travel, both);
  return encounter.guarded || group_->isMember(encounter.other) ||
         heeds(*own.record, *other.record);
}

bool Survey::mayMeet(const Participant& own, const ColliderRecord& collider,
                     const ColliderRecord& other) const {
  const State& state = group_->world().state;
  const BodyRecord& body = state.bodies[other.body];
  if (!own.record->controller && !body.controller) return mayCollide(state, collider, other);
  const bool isMember = group_->isMember(body.id);
  if (other.id == own.ground ||
      (isMember && (*group_)[group_->meet(body.id)].ground == collider.id))
    return false;
  if (!own.record->controller || !body.controller) return mayCollide(state, collider, other);
  const auto isSolid = [&state](BodyId id) { return !isParting(*findCharacter(state, id)); };
  return (own.shoves || isMember) && isSolid(own.id) && isSolid(body.id) &&
         mayBlock(state, collider, other);
}

// A long body that is only being checked, such as a car over a road, is mostly clear of all that
// its bounds meet. A box round its whole path shows that for far less than a look at each piece.
void Survey::queryPath(const Flight& flight, const ColliderRecord& collider, const Sway& sway,
                       float margin) {
  const World& world = group_->world();
  const Vec3 travel = flight.linear * seconds_;
  const Pose start = flight.pose * collider.spec->offset;
  candidates_.clear();
  if (neighbours_ != nullptr || sizeOf(travel) > sway.radius) {
    CandidateSink sink(collider.id, candidates_);
    const Pose halfway{start.position + travel / 2, start.rotation};
    return askSolver(world,
                     SolverOverlap{collider.spec->shape.solver, halfway,
                                   sizeOf(travel) / 2 + sway.swing + margin},
                     sink);
  }
  const Bounds& bounds = collider.spec->shape.bounds;
  const Vec3 shift = inverse(start.rotation) * travel;
  const Bounds path = merged(bounds, {bounds.low + shift, bounds.high + shift});
  EachHit sink([&](ColliderId id) { return world.state.colliders[id].body != collider.body; },
               [this](const SolverHit& hit) { candidates_.push_back(hit.collider); });
  world.adapter->overlap(
      {enclosing(world, path), {start * path.center(), start.rotation}, sway.swing + margin}, sink);
}

void Survey::findCandidates(std::size_t member, const ColliderRecord& collider, const Sway& sway) {
  const State& state = group_->world().state;
  const Participant& own = (*group_)[member];
  const Vec3 travel = own.flight.linear * seconds_;
  const float margin = kNearGap + 2 * kLeeway;
  queryPath(own.flight, collider, sway, margin);

  const auto addBody = [&](BodyId id) {
    if (id == own.id) return;
    const SharedArray<ColliderId>& colliders = state.bodies[id].colliders;
    candidates_.insert(candidates_.end(), colliders.begin(), colliders.end());
  };
  const float radius = sway.radius + sway.orbit + margin;
  const Bounds path = grown(merged({sway.center, sway.center}, sway.center + travel), radius);
  movers_->forAll.forEachNear(path, addBody);
  const bool isFast =
      couldPass(*own.record, sizeOf(travel) + sway.swing, collider.spec->shape.thickness);
  if (neighbours_ != nullptr || isFast || meetsDynamicBodies(own.record->settings->ccd))
    movers_->forFast.forEachNear(path, addBody);
  std::erase_if(candidates_, [&](ColliderId id) {
    const BodyId body = state.colliders[id].body;
    return group_->isMember(body) || !(isFast || heeds(*own.record, state.bodies[body]));
  });

  for (const Participant& other : group_->members()) {
    const float apart = radius + other.reach + sizeOf(other.flight.linear * seconds_ - travel);
    if (&other == &own || lengthSquared(other.flight.center() - sway.center) > apart * apart)
      continue;
    for (const ColliderId id : other.record->colliders) {
      if (isSmaller(collider, state.colliders[id])) candidates_.push_back(id);
    }
  }
  sortUnique(candidates_);
  std::erase_if(candidates_,
                [&](ColliderId id) { return !mayMeet(own, collider, state.colliders[id]); });
}

void Survey::lookAt(Encounter encounter, const Sway& sway) {
  const Participant& own = (*group_)[encounter.own];
  const Participant& other = (*group_)[encounter.other];
  const ColliderSpec& spec = *encounter.ownCollider->spec;
  const ColliderSpec& otherSpec = *encounter.otherCollider->spec;
  encounter.thickness = std::min(spec.shape.thickness,
                                 other.record->dynamic() ? otherSpec.shape.thickness : kInfinity);
  if (other.record->controller) encounter.thickness = std::min(encounter.thickness, kCharacterGive);

  // Members that bounce must meet at the right moment, or an impact would not travel down a row.
  encounter.bounces =
      group_->isMember(encounter.other) &&
      group_->world()
              .rules->surface(encounter.ownCollider->id, encounter.otherCollider->id)
              .restitution > 0;
  if (!guard(encounter, sway)) return;

  const Vec3 drift = (own.flight.linear - other.flight.linear) * (encounter.guarded ? seconds_ : 0);
  float carried = 0;  // how far the other's turning moves the part of it that is within reach
  if (encounter.guarded && other.flight.angular != Vec3{}) {
    const float arm =
        sizeOf(sway.center - other.flight.center()) + sway.radius + sway.orbit + sizeOf(drift);
    carried = sizeOf(other.flight.angular) * seconds_ * arm;
  }
  float travel = encounter.guarded ? sizeOf(drift) + sway.swing : 0;
  if (carried > 0) travel += std::min(carried, Sway(otherSpec, other.flight, seconds_).swing);
  const bool isSlow = travel * group_->step().seconds() < encounter.give * seconds_;
  if (neighbours_ == nullptr && isSlow) return;

  const float margin = kNearGap + (encounter.guarded ? 2 * kLeeway : 0);
  const Pose toOther = inverse(other.flight.pose * otherSpec.offset);
  if (!passesThrough(grown(otherSpec.shape.bounds, sway.radius + sway.orbit + carried + margin),
                     toOther * sway.center, toOther.rotation * drift))
    return;
  const float most = std::max(kMostMeshMargin, sway.radius);
  if (isHollow(otherSpec.shape.solver.geometry.type()) && travel > most) {
    // A swing is bounded, so only its rate says how much of it comes in less time.
    const float turning =
        sway.swing > most / 2 ? sizeOf(own.flight.angular) * seconds_ * own.reach : sway.swing;
    seconds_ *= most / std::max(travel, sizeOf(drift) + turning + carried);
    travel = most + std::min(sway.swing, most / 2);
  }

  const bool inPlace = other.held == other.flight.pose;
  const Pose toNow = inPlace ? Pose{} : other.flight.pose * inverse(other.held);
  const Pose pose = unitPose(inverse(toNow) * own.flight.pose * spec.offset);
  hits_.clear();
  PieceSink sink(encounter.otherCollider->id, hits_);
  group_->world().adapter->overlap({{solidsIn(spec.shape.solver.geometry)[encounter.ownPiece]},
                                    pose,
                                    travel + margin,
                                    encounter.otherCollider->id,
                                    true},
                                   sink);
  for (const SolverHit& hit : hits_) addHit(encounter, hit, toNow);
}

// Returns whether the member has got wholly to the solid side of a one-way collider since the step
// began, as when it goes up through a deck and bounces off the ceiling.
bool Survey::hasComeRound(const Encounter& met) const {
  const std::optional<Vec3> side = solidSideOf(group_->world(), *met.otherCollider, met.piece);
  if (group_->time() == 0 || !side) return false;
  const Flight& own = (*group_)[met.own].flight;
  const auto isInFront = [&](ColliderId id) {
    const ColliderSpec& spec = *group_->world().state.colliders[id].spec;
    const Pose pose = own.pose * spec.offset;
    const float extent =
        extentAlong(spec.shape.solver.geometry, inverse(pose.rotation) * -met.normal);
    return spec.desc.sensor ||
           dot(pose.position - met.point, met.normal) - extent >= -2 * met.touchingGap;
  };
  return dot(met.normal, *side) >= kLandingCosine &&
         std::ranges::all_of((*group_)[met.own].record->colliders, isInFront);
}

void Survey::addHit(Encounter encounter, const SolverHit& hit, const Pose& toNow) {
  constexpr float kOnFace = 0.9999F;  // a face's own normal is exact, where a search's is not
  const Pose pose = (*group_)[encounter.own].flight.pose * encounter.ownCollider->spec->offset;
  encounter.piece = hit.triangle;
  encounter.point = toNow * hit.point;
  encounter.normal =
      toNow.rotation *
      (dot(hit.normal, hit.surfaceNormal) > kOnFace ? hit.surfaceNormal : hit.normal);
  encounter.gap = -hit.depth;
  if (group_->world().hasHadSeams) seams_.turnOff(*group_, encounter);
  encounter.clearance = clearanceOf(ownPieceOf(encounter), pose, encounter.point, encounter.normal);
  encounter.touchingGap =
      std::min(0.001F, encounter.thickness / 20) + 5e-7F * sizeOf(encounter.point);
  if (!std::isfinite(encounter.gap + encounter.clearance)) return;

  encounter.near = encounter.gap <= nearGapOf(encounter.own);
  if (encounter.near) {
    const ColliderId other = encounter.otherCollider->id;
    encounter.response = Rules(group_->world())
                             .resolve({other, encounter.ownCollider->id, encounter.point,
                                       encounter.point + encounter.normal * encounter.gap,
                                       encounter.normal, encounter.piece},
                                      hasComeRound(encounter) ? other : ColliderId{});
  }
  if (encounter.response.enabled) encounters_.push_back(encounter);
}

// A piece that lies wholly behind another's plane cannot be hit from in front of that plane. Its
// own normal may be that of an edge in the seam between the two, so it gives way to the other's.
void Survey::hideFlushPieces(std::size_t first) {
  constexpr std::size_t kMostSurfaces = 8;
  const std::span found = std::span(encounters_).subspan(first);
  if (found.size() < 2) return;
  std::ranges::sort(found, {}, [](const Encounter& each) {
    return std::tuple(each.gap, each.otherCollider->id, each.piece, each.normal.x, each.normal.y,
                      each.normal.z, each.point.x, each.point.y, each.point.z);
  });
  const auto hides = [this](const Encounter* surface, const Encounter& piece) {
    const Flight& own = (*group_)[piece.other].flight;
    const Flight& other = (*group_)[surface->other].flight;
    const bool moveAsOne =
        surface->other == piece.other ||
        (own.linear == other.linear && own.angular == Vec3{} && other.angular == Vec3{});
    const Pose pose = own.pose * piece.otherCollider->spec->offset;
    return moveAsOne && dot(pose.position - surface->point, surface->normal) +
                                otherPieceOf(piece).extent(pose, surface->normal) <=
                            piece.touchingGap;
  };
  const auto isLevel = [this](const Encounter& each) {
    return !(*group_)[each.other].record->dynamic();
  };
  surfaces_.clear();
  for (const Encounter& each : found) {
    const bool parts = each.clearance >= each.gap - each.thickness / 4;
    if (!isLevel(each) || !parts || surfaces_.size() == kMostSurfaces ||
        std::ranges::any_of(surfaces_,
                            [&](const Encounter* surface) { return hides(surface, each); }))
      continue;
    std::erase_if(surfaces_, [&](const Encounter* surface) { return hides(&each, *surface); });
    surfaces_.push_back(&each);
  }
  for (Encounter& each : found) {
    if (!isLevel(each) || std::ranges::find(surfaces_, &each) != surfaces_.end()) continue;
    const auto surface =
        std::ranges::find_if(surfaces_, [&](const Encounter* other) { return hides(other, each); });
    each.flush = surface != surfaces_.end();
    if (each.flush) each.normal = (*surface)->normal;
  }
}

Crossing Survey::firstCrossing(float seconds) {
  return crossings_.first(*group_, encounters_, seconds, neighbours_ == nullptr);
}

}  // namespace keel::detail
