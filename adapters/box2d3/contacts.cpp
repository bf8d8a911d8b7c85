#include "box2d3/contacts.hpp"

#include <algorithm>

#include "box2d3/manifold.hpp"

namespace keel::box2d3 {

void Contacts::makeRoom(const Capacity& capacity) {
  planar::reserveEach(capacity.contacts, pairs_, shapes_, near_, ended_);
  woken_.reserve(planar::movableBodiesOf(capacity));
  hasEnded_.reserve(state_.pieces.size());
}

void Contacts::shrinkToFit() {
  planar::shrinkEach(pairs_, shapes_, near_);
  planar::releaseEach(woken_, crowd_, ended_, hasEnded_);
  crowdedBody_ = {};
}

void Contacts::clear() {
  pairs_.clear();
  shapes_.clear();
  near_.clear();
  woken_.clear();
  anySlept_ = false;
}

void Contacts::noteAsleep(BodySlot& body) { body.pairsDropped = anySlept_ = true; }

template <class Test>
void Contacts::dropIf(Test test) {
  std::erase_if(near_, test);
  for (std::size_t index = 0; index < shapes_.size();) {
    if (!test(shapes_[index])) {
      ++index;
      continue;
    }
    shapes_[index] = shapes_.back();
    pairs_[index] = pairs_.back();
    shapes_.pop_back();
    pairs_.pop_back();
  }
}

// End events are handled first: an edit may have ended a pair that the step began again, or freed
// its shapes.
void Contacts::update() {
  crowdedBody_ = {};
  const b2ContactEvents events = b2World_GetContactEvents(state_.world.id());
  if (events.endCount > 0) dropEnded(spanOf(events.endEvents, events.endCount));
  if (std::exchange(anySlept_, false))
    dropIf([this](Shapes shapes) { return arePairsDropped(shapes); });

  for (const b2ContactBeginTouchEvent& begin : spanOf(events.beginEvents, events.beginCount)) {
    const Shapes shapes{begin.shapeIdA, begin.shapeIdB};
    if (woken_.empty() || !arePairsDropped(shapes)) add(shapes, touches(begin.manifold));
  }
  checkNear();
  listWoken();
}

void Contacts::dropEnded(std::span<const b2ContactEndTouchEvent> events) {
  const auto flagOf = [this](int shape) -> std::uint8_t& {
    return hasEnded_[static_cast<std::size_t>(shape)];
  };
  hasEnded_.resize(state_.pieces.size());
  ended_.clear();
  for (const b2ContactEndTouchEvent& end : events) {
    ended_.emplace_back(end.shapeIdA.index1, end.shapeIdB.index1);
    flagOf(end.shapeIdA.index1) |= 1;
    flagOf(end.shapeIdB.index1) |= 2;
  }
  std::ranges::sort(ended_);
  dropIf([&](Shapes shapes) {
    const std::pair key{shapes.a.index1, shapes.b.index1};
    return (flagOf(key.first) & flagOf(key.second) >> 1) != 0 &&
           std::ranges::binary_search(ended_, key);
  });
  for (const auto& [a, b] : ended_) flagOf(a) = flagOf(b) = 0;
}

void Contacts::add(Shapes shapes, bool touching) {
  if (!touching) return near_.push_back(shapes);
  shapes_.push_back(shapes);
  pairs_.push_back({state_.pieceOf(shapes.a).collider, state_.pieceOf(shapes.b).collider});
}

void Contacts::checkNear() {
  std::erase_if(near_, [this](Shapes shapes) {
    const b2ContactData* contact = find(shapes);
    if (contact == nullptr || !touches(contact->manifold)) return false;
    add(shapes, true);
    return true;
  });
}

// A pair of two woken bodies is added when the second of them is reached.
void Contacts::listWoken() {
  for (const std::uint32_t index : woken_) {
    BodySlot& body = state_.bodies[index];
    body.pairsDropped = false;
    for (const b2ContactData& contact : state_.contactsOf(body.body)) {
      const Shapes shapes{contact.shapeIdA, contact.shapeIdB};
      if (!arePairsDropped(shapes)) add(shapes, touches(contact.manifold));
    }
  }
  woken_.clear();
}

void Contacts::dropFrozen() {
  const auto isIdle = [](const BodySlot& body) {
    return body.frozen || body.type != b2_dynamicBody;
  };
  dropIf([&](Shapes shapes) { return isIdle(bodyOf(shapes.a)) && isIdle(bodyOf(shapes.b)); });
}

const b2ContactData* Contacts::find(Shapes shapes) {
  const b2BodyId a = bodyOf(shapes.a).body;
  const b2BodyId b = bodyOf(shapes.b).body;
  // A tile's edge is shape A of its contacts, and they are not on its map's own body.
  const bool isTile = !state_.tileMaps.empty() &&
                      state_.tileMaps.contains(slotOf(state_.pieceOf(shapes.a).collider));
  const b2BodyId body =
      !isTile && b2Body_GetContactCapacity(a) <= b2Body_GetContactCapacity(b) ? a : b;
  constexpr int kMostToSearch = 32;
  if (b2Body_GetContactCapacity(body) > kMostToSearch) return findInCrowd(body, shapes);
  for (const b2ContactData& contact : state_.contactsOf(body)) {
    if (contact.shapeIdA.index1 == shapes.a.index1 && contact.shapeIdB.index1 == shapes.b.index1)
      return &contact;
  }
  return nullptr;
}

// Box2D gives a body's contacts only all together. Fetching them for each in turn would be
// quadratic for a body of many colliders.
const b2ContactData* Contacts::findInCrowd(b2BodyId body, Shapes shapes) {
  const auto keyOf = [](const b2ContactData& contact) {
    return std::pair(contact.shapeIdA.index1, contact.shapeIdB.index1);
  };
  if (std::exchange(crowdedBody_, body).index1 != body.index1) {
    const std::span contacts = state_.contactsOf(body);
    crowd_.assign(contacts.begin(), contacts.end());
    std::ranges::sort(crowd_, {}, keyOf);
  }
  const std::pair key(shapes.a.index1, shapes.b.index1);
  const auto found = std::ranges::lower_bound(crowd_, key, {}, keyOf);
  return found != crowd_.end() && keyOf(*found) == key ? &*found : nullptr;
}

void Contacts::describeContact(std::size_t index, ContactPhase phase,
                               std::vector<ContactPoint>& points) {
  if (const b2ContactData* contact = find(shapes_[index]))
    box2d3::describe(state_, *contact, phase, points);
}

}  // namespace keel::box2d3
