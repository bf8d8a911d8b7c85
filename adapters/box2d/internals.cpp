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

namespace {

// Gives `memberOf(Tag{})` its body, which returns `Member`.
template <class Tag, auto Member>
struct Expose {
  friend constexpr auto memberOf(Tag /*tag*/) { return Member; }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define KEEL_EXPOSE(Tag, member) \
  struct Tag {};                 \
  constexpr auto memberOf(Tag);  \
  template struct Expose<Tag, &member>
// NOLINTEND(bugprone-macro-parentheses)

KEEL_EXPOSE(InverseMass, b2Body::m_invMass);
KEEL_EXPOSE(Inertia, b2Body::m_I);
KEEL_EXPOSE(InverseInertia, b2Body::m_invI);
KEEL_EXPOSE(MoveBuffer, b2BroadPhase::m_moveBuffer);
KEEL_EXPOSE(MoveCount, b2BroadPhase::m_moveCount);
KEEL_EXPOSE(Tree, b2BroadPhase::m_tree);
KEEL_EXPOSE(Nodes, b2DynamicTree::m_nodes);
KEEL_EXPOSE(SolveImpacts, b2World::SolveTOI);

template <class Tag, class Object>
auto& get(Object& object) {
  return object.*memberOf(Tag{});
}

}  // namespace

void setMass(b2Body& body, float mass, b2Vec2 center, float inertia) {
  const b2MassData withoutInertia{mass, center, 0};
  body.SetMassData(&withoutInertia);
  if (body.IsFixedRotation() || inertia <= 0) return;
  get<Inertia>(body) = inertia;
  get<InverseInertia>(body) = 1 / inertia;
}

float centralInertia(b2Body& body) { return get<Inertia>(body); }

void setImmovable(b2Body& body, bool immovable) {
  get<InverseMass>(body) = immovable ? 0 : 1 / body.GetMass();
}

void stepDiscrete(b2World& world, float dt, int velocityIterations, int positionIterations) {
  const bool continuous = world.GetContinuousPhysics();
  world.SetContinuousPhysics(false);
  world.Step(dt, velocityIterations, positionIterations);
  world.SetContinuousPhysics(continuous);
}

void stepContinuous(b2World& world, float dt, int velocityIterations) {
  b2TimeStep step{};
  step.dt = dt;
  step.velocityIterations = velocityIterations;
  if (world.GetContinuousPhysics()) (world.*memberOf(SolveImpacts{}))(step);
}

SkipMoveSearch::SkipMoveSearch(b2BroadPhase& broadPhase)
    : broadPhase_(broadPhase), moveCount_(std::exchange(get<MoveCount>(broadPhase), 0)) {}

SkipMoveSearch::~SkipMoveSearch() { get<MoveCount>(broadPhase_) = moveCount_; }

// A dead proxy's node that became a leaf again is merely listed twice, which Box2D allows.
void dropDeadMoves(b2BroadPhase& broadPhase) {
  const b2TreeNode* nodes = get<Nodes>(get<Tree>(broadPhase));
  const auto count = static_cast<std::size_t>(get<MoveCount>(broadPhase));
  for (int32& proxy : std::span(get<MoveBuffer>(broadPhase), count)) {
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

void setImmovable(b2Body& /*body*/, bool /*immovable*/) {}

void stepDiscrete(b2World& world, float dt, int velocityIterations, int positionIterations) {
  world.Step(dt, velocityIterations, positionIterations);
}

void stepContinuous(b2World& /*world*/, float /*dt*/, int /*velocityIterations*/) {}

SkipMoveSearch::SkipMoveSearch(b2BroadPhase& broadPhase) : broadPhase_(broadPhase) {}

SkipMoveSearch::~SkipMoveSearch() { std::ignore = std::tie(broadPhase_, moveCount_); }

void dropDeadMoves(b2BroadPhase& /*broadPhase*/) {}

#endif

}  // namespace keel::box2d
