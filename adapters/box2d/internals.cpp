// An explicit template instantiation may name a private member, which is standard C++ and needs no
// change to Box2D. The build defines KEEL_BOX2D_PINNED as 1 only for the version whose source these
// uses were checked against.
#include "internals.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

namespace keel::box2d {
namespace {

// Naming a protected member through a derived class gives a pointer to the base's member.
struct ContactAccess : b2Contact {
  using b2Contact::Update;
};

}  // namespace

void updateContact(b2Contact& contact, b2ContactListener& listener) {
  (contact.*&ContactAccess::Update)(&listener);
}

#if KEEL_BOX2D_PINNED

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define KEEL_EXPOSE(accessor, Class, Type, member)                  \
  Type& accessor(Class& object);                                    \
  template <Type Class::*Member>                                    \
  struct Expose##accessor {                                         \
    friend Type& accessor(Class& object) { return object.*Member; } \
  };                                                                \
  template struct Expose##accessor<&Class::member>
// NOLINTEND(bugprone-macro-parentheses)

KEEL_EXPOSE(inverseMassOf, b2Body, float, m_invMass);
KEEL_EXPOSE(inertiaOf, b2Body, float, m_I);
KEEL_EXPOSE(inverseInertiaOf, b2Body, float, m_invI);
KEEL_EXPOSE(moveBufferOf, b2BroadPhase, int32*, m_moveBuffer);
KEEL_EXPOSE(moveCountOf, b2BroadPhase, int32, m_moveCount);
KEEL_EXPOSE(treeOf, b2BroadPhase, b2DynamicTree, m_tree);
KEEL_EXPOSE(nodesOf, b2DynamicTree, b2TreeNode*, m_nodes);

void setMass(b2Body& body, float mass, b2Vec2 center, float inertia) {
  const b2MassData withoutInertia{mass, center, 0};
  body.SetMassData(&withoutInertia);
  if (body.IsFixedRotation() || inertia <= 0) return;
  inertiaOf(body) = inertia;
  inverseInertiaOf(body) = 1 / inertia;
}

float centralInertia(b2Body& body) { return inertiaOf(body); }

void makeImmovable(b2Body& body) { inverseMassOf(body) = 0; }

SkipMoveSearch::SkipMoveSearch(b2BroadPhase& broadPhase)
    : broadPhase_(broadPhase), moveCount_(std::exchange(moveCountOf(broadPhase), 0)) {}

SkipMoveSearch::~SkipMoveSearch() { moveCountOf(broadPhase_) = moveCount_; }

// A dead proxy's node that became a leaf again is merely listed twice, which Box2D allows.
void dropDeadMoves(b2BroadPhase& broadPhase) {
  const b2TreeNode* nodes = nodesOf(treeOf(broadPhase));
  const auto count = static_cast<std::size_t>(moveCountOf(broadPhase));
  for (int32& proxy : std::span(moveBufferOf(broadPhase), count)) {
    if (proxy != b2BroadPhase::e_nullProxy && nodes[proxy].height != 0) {
      proxy = b2BroadPhase::e_nullProxy;
    }
  }
}

#else

void setMass(b2Body& body, float mass, b2Vec2 center, float inertia) {
  const float shift = mass * b2Dot(center, center);
  const float least = 8 * std::numeric_limits<float>::epsilon() * shift;
  const b2MassData data{mass, center, shift + std::max(inertia, least)};
  body.SetMassData(&data);
}

float centralInertia(b2Body& body) {
  const float shift = body.GetMass() * body.GetLocalCenter().LengthSquared();
  return std::max(body.GetInertia() - shift, 0.0F);
}

void makeImmovable(b2Body& /*body*/) {}

SkipMoveSearch::SkipMoveSearch(b2BroadPhase& broadPhase) : broadPhase_(broadPhase) {}

SkipMoveSearch::~SkipMoveSearch() { std::ignore = std::tie(broadPhase_, moveCount_); }

void dropDeadMoves(b2BroadPhase& /*broadPhase*/) {}

#endif

}  // namespace keel::box2d
