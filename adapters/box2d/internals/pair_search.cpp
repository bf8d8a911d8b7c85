#include "box2d/internals/pair_search.hpp"

#include <algorithm>
#include <functional>

#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/members.hpp"
#include "box2d/internals/tree_node.hpp"

namespace keel::box2d {
namespace {

enum class Lookup { Found, Absent, Crowded };

bool isContactOf(const b2Contact& contact, const b2FixtureProxy& a, const b2FixtureProxy& b) {
  return contact.GetFixtureA() == a.fixture && contact.GetChildIndexA() == a.childIndex &&
         contact.GetFixtureB() == b.fixture && contact.GetChildIndexB() == b.childIndex;
}

// A contact is in both bodies' lists, so walking them together ends with the shorter.
Lookup lookUpContact(const b2FixtureProxy& a, const b2FixtureProxy& b) {
  constexpr int kMostToSearch = 32;
  const b2Body* bodyB = b.fixture->GetBody();
  const b2ContactEdge* ofA = a.fixture->GetBody()->GetContactList();
  const b2ContactEdge* ofB = bodyB->GetContactList();
  const auto matches = [&](const b2ContactEdge& edge, const b2Body* other) {
    return edge.other == other &&
           (isContactOf(*edge.contact, a, b) || isContactOf(*edge.contact, b, a));
  };
  for (int passed = 0; ofA != nullptr && ofB != nullptr; ofA = ofA->next, ofB = ofB->next) {
    if (matches(*ofA, bodyB) || matches(*ofB, a.fixture->GetBody())) return Lookup::Found;
    if (++passed == kMostToSearch) return Lookup::Crowded;
  }
  return Lookup::Absent;
}

template <class T, class Key = std::identity>
void sortDroppingRepeats(detail::Vector<T>& items, Key key = {}) {
  std::ranges::sort(items, {}, key);
  const auto same = [&key](const T& a, const T& b) {
    return std::invoke(key, a) == std::invoke(key, b);
  };
  items.erase(std::unique(items.begin(), items.end(), same), items.end());
}

}  // namespace

void PairSearch::makeRoom(const Capacity& capacity) {
  planar::reserveEach(capacity.contacts, candidates_, crowded_, known_, adopted_);
}

void PairSearch::shrinkToFit() { planar::releaseEach(candidates_, crowded_, known_, adopted_); }

PairSearch::Names PairSearch::namesOf(b2Contact& contact) const {
  return std::minmax({nameOfLeaf(state_, *contact.GetFixtureA(), contact.GetChildIndexA()),
                      nameOfLeaf(state_, *contact.GetFixtureB(), contact.GetChildIndexB())});
}

void PairSearch::run() {
  candidates_.clear();
  tidyMoves(state_.world);
  const b2DynamicTree& tree = treeOf(state_.world);
  const auto leafAt = [&tree](int32 node) -> const b2FixtureProxy& {
    return *static_cast<const b2FixtureProxy*>(tree.GetUserData(node));
  };
  for (const int32 moved : movesOf(broadPhaseOf(state_.world))) {
    visitNeighbours({tree.*kNodes, moved}, [&](int32 other) {
      const bool leftToOther = other > moved && tree.WasMoved(other);
      if (!leftToOther) consider(leafAt(moved), leafAt(other));
      return true;
    });
  }
  forgetMoves(state_.world);

  sortDroppingRepeats(candidates_, &Candidate::names);
  if (!crowded_.empty()) dropKnownPairs();

  b2BlockAllocator& allocator = state_.world.*kBlockAllocator;
  for (const auto& [names, a, b] : candidates_) {
    // Box2D swaps shapes of different types into its own order, and has no contact for two chains.
    b2Contact* contact =
        ContactMembers::Create(a->fixture, a->childIndex, b->fixture, b->childIndex, &allocator);
    if (contact != nullptr) fileContact(state_, *contact);
  }
}

void PairSearch::consider(const b2FixtureProxy& a, const b2FixtureProxy& b) {
  if (a.fixture->GetBody() == b.fixture->GetBody()) return;
  const Lookup contact = lookUpContact(a, b);
  if (contact == Lookup::Found || !mayCollide(state_.world, *a.fixture, *b.fixture)) return;

  const LeafName nameA = nameOfLeaf(state_, *a.fixture, a.childIndex);
  const LeafName nameB = nameOfLeaf(state_, *b.fixture, b.childIndex);
  candidates_.push_back(nameA < nameB ? Candidate{{nameA, nameB}, &a, &b}
                                      : Candidate{{nameB, nameA}, &b, &a});
  if (contact == Lookup::Crowded) crowded_.push_back(slotOf(*a.fixture->GetBody()));
}

void PairSearch::dropKnownPairs() {
  sortDroppingRepeats(crowded_);
  known_.clear();
  for (const std::uint32_t slot : crowded_) {
    b2Body& body = *state_.bodies[slot].body;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next)
      known_.push_back(namesOf(*edge->contact));
  }
  crowded_.clear();
  std::ranges::sort(known_);
  std::erase_if(candidates_, [this](const Candidate& candidate) {
    return std::ranges::binary_search(known_, candidate.names);
  });
}

void PairSearch::adoptNewContacts() {
  adopted_.clear();
  while (b2Contact* contact = takeUnfiledContact(state_)) {
    const Names names = namesOf(*contact);
    b2Fixture*& a = contact->*kFixtureA;
    b2Fixture*& b = contact->*kFixtureB;

    // Shapes of one type are circles or polygons, whose child index is 0.
    if (a->GetType() == b->GetType() && names.first.collider != slotOf(*a)) std::swap(a, b);
    adopted_.emplace_back(names, contact);
  }
  std::ranges::sort(adopted_, {}, &std::pair<Names, b2Contact*>::first);
  for (const auto& [names, contact] : adopted_) fileContact(state_, *contact);
}

}  // namespace keel::box2d
