// Turns the solver's list of touching pairs into starts, stays and ends.
//
// A pair that the solver did not list has ended only if the solver was looking: if one of its
// bodies was awake when the step began. Otherwise the pair is kept, which is why sleep ends
// nothing.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "contacts/neighbours.hpp"
#include "contacts/parties.hpp"
#include "contacts/phases.hpp"
#include "contacts/rules.hpp"
#include "core/surfaces.hpp"

namespace keel::detail {
namespace {

using Fate = PairSet::Fate;

void noteTouchingPairs(World& world) {
  Scratch& scratch = world.scratch;
  const Vector<TouchingPair>& touching = scratch.output.touching;
  const bool stays = reportsStays(world);
  scratch.wantedContacts.clear();
  for (std::size_t index = 0; index < touching.size(); ++index) {
    if (!scratch.nonFinite.empty() && involvesNonFinite(world, touching[index])) continue;
    const Pair pair = lowerFirst(touching[index].a, touching[index].b);
    if (world.state.contacts.see(pair)) {
      scratch.wantedContacts.push_back({pair, index, ContactPhase::Start});
    } else if (stays) {
      scratch.wantedContacts.push_back({pair, index, ContactPhase::Stay});
    }
  }
  std::ranges::sort(scratch.wantedContacts, {}, &WantedContact::rank);
}

// Orders contact points deepest first. The order is total, so that neither it nor a sum over it
// depends on the order in which the solver's threads found the pieces.
bool isDeeper(const ContactPoint& a, const ContactPoint& b) {
  using Bits = std::array<std::uint32_t, sizeof(ContactPoint) / sizeof(float)>;
  if (a.separation != b.separation) return a.separation < b.separation;
  return std::bit_cast<Bits>(a) < std::bit_cast<Bits>(b);
}

template <class Event>
void addCollision(World& world, Pair pair) {
  const State& state = world.state;
  const SiFactors& si = world.si;
  std::vector<ContactPoint>& points = world.scratch.points;
  Event event{.a = partyOf(state, pair.a), .b = partyOf(state, pair.b)};
  event.relativeVelocity = (solverVelocityAt(state, event.b.body, points.front().pointOnB) -
                            solverVelocityAt(state, event.a.body, points.front().pointOnA)) /
                           si.length;
  const ColliderSpec& a = *state.colliders[pair.a].spec;
  const ColliderSpec& b = *state.colliders[pair.b].spec;
  const ColliderSpec& pieced = isHollow(a.desc.shape.type()) ? a : b;
  event.materialA = materialOfPiece(a, points.front().triangle);
  event.materialB = materialOfPiece(b, points.front().triangle);
  for (ContactPoint& point : points) {
    point = {point.pointOnA / si.length,
             point.pointOnB / si.length,
             point.normal,
             point.separation / si.length,
             point.impulse / si.force,
             isHollow(pieced.desc.shape.type())
                 ? authoredPiece(pieced.desc.shape, pieced.shape, point.triangle)
                 : 0};
    event.totalImpulse += point.normal * point.impulse;
  }
  event.contact = points.front();
  world.events.add(event);
  world.events.addPoints(pair, points);
}

void addStartsAndStays(World& world) {
  std::span<const WantedContact> remaining = world.scratch.wantedContacts;
  while (!remaining.empty()) {
    const WantedContact first = gatherNextPair(world, remaining);
    if (first.phase == ContactPhase::Start) {
      addCollision<CollisionStart>(world, first.pair);
    } else {
      addCollision<CollisionStay>(world, first.pair);
    }
  }
}

Fate fateOfUnlisted(const World& world, Pair pair) {
  const State& state = world.state;
  if (wasRemoved(state, pair)) return Fate::End;
  const ColliderRecord& a = state.colliders[pair.a];
  const ColliderRecord& b = state.colliders[pair.b];
  if (state.isAwake(a.body) || state.isAwake(b.body)) return Fate::End;

  // The solver never looked at a pair that was edited while both bodies slept.
  if (state.isEdited(a) || state.isEdited(b)) {
    const bool canLook = world.capabilities.queries.contains(QueryType::Overlap);
    if (!mayCollide(state, a, b) || (canLook && !areNear(world, a, b, kTouchingMargin)))
      return Fate::End;
  }
  return isActiveOrEdited(state, a) || isActiveOrEdited(state, b) ? Fate::Stay : Fate::Rest;
}

void addEnds(World& world) {
  Vector<Pair>& ended = world.scratch.ended;
  ended.clear();
  world.state.contacts.sweep([&](Pair pair) {
    const Fate fate = fateOfUnlisted(world, pair);
    if (fate == Fate::End) ended.push_back(pair);
    return fate;
  });
  std::sort(ended.begin(), ended.end());
  const State& state = world.state;
  for (const Pair pair : ended) {
    world.events.add(
        CollisionEnd{partyOf(state, pair.a), partyOf(state, pair.b), wasRemoved(state, pair)});
  }
}

}  // namespace

bool involvesNonFinite(const World& world, TouchingPair pair) {
  const auto isNonFinite = [&world](ColliderId id) {
    return std::ranges::binary_search(world.scratch.nonFinite, world.state.colliders[id].body);
  };
  return isNonFinite(pair.a) || isNonFinite(pair.b);
}

void describeTouch(World& world, std::size_t index, ContactPhase phase,
                   std::vector<ContactPoint>& points) {
  const Scratch& scratch = world.scratch;
  const std::size_t firstHeld = scratch.output.touching.size() - scratch.held.contacts().size();
  if (index < firstHeld) {
    const Vector<std::size_t>& own = scratch.solverTouches;
    return world.adapter->describeContact(own.empty() ? index : own[index], phase, points);
  }
  const std::span held = scratch.held.pointsOf(scratch.held.contacts()[index - firstHeld]);
  points.insert(points.end(), held.begin(), held.end());
}

WantedContact gatherNextPair(World& world, std::span<const WantedContact>& remaining) {
  const WantedContact first = remaining.front();
  std::vector<ContactPoint>& points = world.scratch.points;
  points.clear();
  for (; !remaining.empty() && remaining.front().pair == first.pair;
       remaining = remaining.subspan(1)) {
    const WantedContact& piece = remaining.front();
    const std::size_t start = points.size();
    describeTouch(world, piece.index, piece.phase, points);
    if (world.scratch.output.touching[piece.index].a == piece.pair.a) continue;
    for (ContactPoint& point : std::span(points).subspan(start)) {
      std::swap(point.pointOnA, point.pointOnB);
      point.normal = -point.normal;
    }
  }
  if (points.empty()) points.emplace_back();
  std::ranges::sort(points, isDeeper);
  return first;
}

void collectContactEvents(World& world) {
  noteTouchingPairs(world);
  addStartsAndStays(world);
  addEnds(world);
}

}  // namespace keel::detail
