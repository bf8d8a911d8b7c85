// Saving, hashing and loading colliders and their pairs.
#include <cmath>
#include <set>
#include <tuple>

#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/loading.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/kind.hpp"

namespace keel::detail {

SavedCollider Colliders::save(const State& /*state*/, const Record& collider) {
  return {collider.id, collider.body, collider.authored()};
}

SavedPairs Colliders::saveExtraState(const State& state) {
  SavedPairs pairs{state.contacts.sorted(), state.triggers.sorted(), state.edited,
                   state.removedColliders};
  std::erase_if(pairs.edited, [&](ColliderId id) { return state.colliders.find(id) == nullptr; });
  return pairs;
}

void Colliders::hashExtraState(const State& state, StateSums& sums) {
  sums.contacts = state.contacts.hash();
  sums.triggers = state.triggers.hash();
  sums.edited = sumOver(state.edited, [&state](ColliderId id) {
    return state.colliders.find(id) != nullptr ? mixed(id.bits(), 0) : 0;
  });
  sums.removedColliders = sumOver(state.removedColliders, [](const Party& party) {
    return mixed(party.body.bits(), party.collider.bits());
  });
}

std::size_t Colliders::extraStateBytes(const State& state, const State& sharedWith) {
  return state.contacts.bytesBeyond(sharedWith.contacts) +
         state.triggers.bytesBeyond(sharedWith.triggers) + bytesOf(state.edited);
}

// A 2D outline is built for each collider, and a 3D solid for each scale.
std::uint64_t Colliders::pointsToBuild(const Vector<Saved>& all) {
  std::set<std::tuple<const SharedGeometry*, float, float, float>> solids;
  std::uint64_t count = 0;
  for (const SavedCollider& collider : all) {
    const auto& [shape, scale] = std::tie(collider.desc.shape, collider.desc.scale);
    const bool isShared =
        shape.type() == ShapeType::ConvexHull || shape.type() == ShapeType::ConvexParts;
    if (!isShared || (std::isfinite(length(scale)) &&
                      solids.emplace(ShapeAccess::shared(shape), scale.x, scale.y, scale.z).second))
      count += pointsPerUse(shape);
  }
  return count;
}

bool Colliders::load(Loading& loading, const Saved& saved, Record& collider) {
  Checker& check = loading.check;
  const BodyRecord* body = require(loading.state.bodies, saved.body, check, "body");
  if (body == nullptr || !checkMaterialsExist(loading.world, loading.state, saved.desc, check))
    return false;
  collider = {saved.id, saved.body, saved.desc.userData,
              prepareSpec(loading.world, saved.desc, check)};
  loading.refusedShape = !collider.spec;
  return collider.spec && checkFits(loading.world, *collider.spec, body->settings->type, check);
}

bool Colliders::link(Loading& loading) {
  Vector<std::pair<BodyId, ColliderId>> links;
  links.reserve(loading.state.colliders.size());
  loading.state.colliders.forEach(
      [&links](const Record& collider) { links.emplace_back(collider.body, collider.id); });
  loading.linkToBodies(std::move(links), &BodyRecord::colliders);
  return true;
}

bool Colliders::loadExtraState(Loading& loading, const ExtraState& pairs) {
  State& state = loading.state;
  const auto loadEdited = [&](ColliderId id) {
    if (require(state.colliders, id, loading.check, {}) == nullptr) return false;
    markEdited(state, id);
    return true;
  };
  Vector<ColliderId> removed;
  removed.reserve(pairs.removedColliders.size());
  for (const Party& party : pairs.removedColliders) removed.push_back(party.collider);
  std::sort(removed.begin(), removed.end());
  const auto isKnown = [&](ColliderId id) {
    return id && (state.colliders.find(id) != nullptr || std::ranges::binary_search(removed, id));
  };
  const auto isTrigger = [&](Pair pair) {
    return pair.a != pair.b && isKnown(pair.a) && isKnown(pair.b);
  };
  const auto isContact = [&](Pair pair) { return pair.a < pair.b && isTrigger(pair); };
  const auto checkPairs = [&](const char* field, const Vector<Pair>& list, auto isValid) {
    return loading.require(isStrictlyAscending(list) && std::ranges::all_of(list, isValid), field,
                           "is out of order, or names a collider that is not there");
  };
  if (!loading.each("edited", pairs.edited, loadEdited) ||
      !checkPairs("contacts", pairs.contacts, isContact) ||
      !checkPairs("triggers", pairs.triggers, isTrigger)) {
    return false;
  }
  state.contacts = PairSet(pairs.contacts);
  state.triggers = PairSet(pairs.triggers);
  state.removedColliders = pairs.removedColliders;
  return true;
}

}  // namespace keel::detail
