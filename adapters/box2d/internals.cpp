// An explicit template instantiation may name a private member, which is standard C++ and needs no
// change to Box2D.
#include "internals.hpp"

#include <span>
#include <type_traits>
#include <utility>

#include "rollback/parts.hpp"

namespace keel::box2d {
namespace {

// Naming a protected member through a derived class gives a pointer to the base's member.
struct ContactAccess : b2Contact {
  using b2Contact::Update;
};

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

KEEL_EXPOSE(WorldBodies, b2World::m_bodyList);
KEEL_EXPOSE(WorldJoints, b2World::m_jointList);
KEEL_EXPOSE(InverseStep, b2World::m_inv_dt0);
KEEL_EXPOSE(SolveImpacts, b2World::SolveTOI);

KEEL_EXPOSE(MoveBuffer, b2BroadPhase::m_moveBuffer);
KEEL_EXPOSE(MoveCount, b2BroadPhase::m_moveCount);
KEEL_EXPOSE(Tree, b2BroadPhase::m_tree);
KEEL_EXPOSE(Nodes, b2DynamicTree::m_nodes);
KEEL_EXPOSE(NodeCapacity, b2DynamicTree::m_nodeCapacity);
KEEL_EXPOSE(NodeCount, b2DynamicTree::m_nodeCount);
KEEL_EXPOSE(Root, b2DynamicTree::m_root);
KEEL_EXPOSE(FreeList, b2DynamicTree::m_freeList);

KEEL_EXPOSE(PreviousBody, b2Body::m_prev);
KEEL_EXPOSE(NextBody, b2Body::m_next);
KEEL_EXPOSE(Fixtures, b2Body::m_fixtureList);
KEEL_EXPOSE(JointEdges, b2Body::m_jointList);
KEEL_EXPOSE(ContactEdges, b2Body::m_contactList);
KEEL_EXPOSE(Transform, b2Body::m_xf);
KEEL_EXPOSE(Sweep, b2Body::m_sweep);
KEEL_EXPOSE(Velocity, b2Body::m_linearVelocity);
KEEL_EXPOSE(Spin, b2Body::m_angularVelocity);
KEEL_EXPOSE(Force, b2Body::m_force);
KEEL_EXPOSE(Torque, b2Body::m_torque);
KEEL_EXPOSE(InverseMass, b2Body::m_invMass);
KEEL_EXPOSE(Inertia, b2Body::m_I);
KEEL_EXPOSE(InverseInertia, b2Body::m_invI);

template <class Tag, class Object>
auto& get(Object& object) {
  return object.*memberOf(Tag{});
}

// The rest are only protected, so a derived class may name them.

struct FixtureMembers : b2Fixture {
  static FixtureParts of(b2Fixture& fixture) {
    using Self = FixtureMembers;
    const auto count = static_cast<std::size_t>(fixture.*&Self::m_proxyCount);
    return {fixture.*&Self::m_next, {fixture.*&Self::m_proxies, count}};
  }
};

struct ContactMembers : b2Contact {
  static_assert(kTouching == e_touchingFlag && kEnabled == e_enabledFlag &&
                kNeedsFiltering == e_filterFlag);
  using b2Contact::Create;
  using b2Contact::Destroy;

  static ContactParts of(b2Contact& contact) {
    using Self = ContactMembers;
    return {contact.*&Self::m_prev,   contact.*&Self::m_next,     contact.*&Self::m_nodeA,
            contact.*&Self::m_nodeB,  contact.*&Self::m_fixtureA, contact.*&Self::m_fixtureB,
            contact.*&Self::m_indexA, contact.*&Self::m_indexB,   contact.*&Self::m_flags};
  }
};

template <class Joint>
struct JointMembers : Joint {
  using Self = JointMembers;

  static JointParts of(b2Joint& joint) {
    return {joint.*&Self::m_prev, joint.*&Self::m_next, joint.*&Self::m_edgeA,
            joint.*&Self::m_edgeB};
  }

  static b2Vec2& anchor(b2Joint& joint) {
    return static_cast<Joint&>(joint).*&Self::m_localAnchorA;
  }

  static std::array<float*, kMostCarried> carried(b2Joint& base) {
    auto& joint = static_cast<Joint&>(base);
    auto& impulse = joint.*&Self::m_impulse;
    if constexpr (std::is_same_v<Joint, b2WeldJoint>) {
      return {&impulse.x, &impulse.y, &impulse.z};
    } else if constexpr (std::is_same_v<decltype(impulse), float&>) {
      return {&impulse, &(joint.*&Self::m_lowerImpulse), &(joint.*&Self::m_upperImpulse)};
    } else {
      return {&impulse.x,
              &impulse.y,
              &(joint.*&Self::m_lowerImpulse),
              &(joint.*&Self::m_upperImpulse),
              &(joint.*&Self::m_motorImpulse),
              &(joint.*&Self::m_motorSpeed)};
    }
  }
};

}  // namespace

WorldParts partsOf(b2World& world) {
  return {get<WorldBodies>(world), get<WorldJoints>(world), get<InverseStep>(world)};
}

BroadPhaseParts partsOf(b2BroadPhase& broadPhase) {
  b2DynamicTree& tree = get<Tree>(broadPhase);
  return {get<Nodes>(tree),          get<NodeCapacity>(tree), get<NodeCount>(tree),
          get<Root>(tree),           get<FreeList>(tree),     get<MoveBuffer>(broadPhase),
          get<MoveCount>(broadPhase)};
}

BodyParts partsOf(b2Body& body) {
  return {get<PreviousBody>(body), get<NextBody>(body),  get<Fixtures>(body), get<JointEdges>(body),
          get<ContactEdges>(body), get<Transform>(body), get<Sweep>(body),    get<Velocity>(body),
          get<Force>(body),        get<Spin>(body),      get<Torque>(body)};
}

FixtureParts partsOf(b2Fixture& fixture) { return FixtureMembers::of(fixture); }
JointParts partsOf(b2Joint& joint) { return JointMembers<b2Joint>::of(joint); }
ContactParts partsOf(b2Contact& contact) { return ContactMembers::of(contact); }

std::array<float*, kMostCarried> carriedBy(b2Joint& joint) {
  switch (joint.GetType()) {
    case e_weldJoint: return JointMembers<b2WeldJoint>::carried(joint);
    case e_revoluteJoint: return JointMembers<b2RevoluteJoint>::carried(joint);
    case e_prismaticJoint: return JointMembers<b2PrismaticJoint>::carried(joint);
    case e_distanceJoint: return JointMembers<b2DistanceJoint>::carried(joint);
    case e_wheelJoint: return JointMembers<b2WheelJoint>::carried(joint);
    default: return {};  // the adapter makes no other
  }
}

b2Vec2& anchorOf(b2Joint& lock) {
  return lock.GetType() == e_wheelJoint ? JointMembers<b2WheelJoint>::anchor(lock)
                                        : JointMembers<b2RevoluteJoint>::anchor(lock);
}

b2Contact& allocateContact(b2ContactManager& manager, const b2FixtureProxy& a,
                           const b2FixtureProxy& b) {
  return *ContactMembers::Create(a.fixture, a.childIndex, b.fixture, b.childIndex,
                                 manager.m_allocator);
}

void freeContact(b2ContactManager& manager, b2Contact& contact) {
  contact.GetManifold()->pointCount = 0;  // or it would wake the bodies
  ContactMembers::Destroy(&contact, manager.m_allocator);
}

void setMass(b2Body& body, float mass, b2Vec2 center, float inertia) {
  const b2MassData withoutInertia{mass, center, 0};
  body.SetMassData(&withoutInertia);
  if (body.IsFixedRotation() || inertia <= 0) return;
  get<Inertia>(body) = inertia;
  get<InverseInertia>(body) = 1 / inertia;
}

float centralInertia(b2Body& body) { return get<Inertia>(body); }

void setYield(b2Body& body, float share) { get<InverseMass>(body) = share / body.GetMass(); }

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

void updateContact(b2Contact& contact, b2ContactListener& listener) {
  (contact.*&ContactAccess::Update)(&listener);
}

SkipMoveSearch::SkipMoveSearch(b2BroadPhase& broadPhase)
    : broadPhase_(broadPhase), moveCount_(std::exchange(get<MoveCount>(broadPhase), 0)) {}

SkipMoveSearch::~SkipMoveSearch() { get<MoveCount>(broadPhase_) = moveCount_; }

// Box2D buffers the pairs of each entry before it drops repeats, so only a proxy's first is kept.
// A leaf's height, which is 0, marks it meanwhile.
void dropDeadMoves(b2BroadPhase& broadPhase) {
  constexpr int32 kListed = -2;
  b2TreeNode* nodes = get<Nodes>(get<Tree>(broadPhase));
  const std::span moves(get<MoveBuffer>(broadPhase),
                        static_cast<std::size_t>(get<MoveCount>(broadPhase)));
  for (int32& proxy : moves) {
    if (proxy == b2BroadPhase::e_nullProxy) continue;
    if (nodes[proxy].height == 0) {
      nodes[proxy].height = kListed;
    } else {
      proxy = b2BroadPhase::e_nullProxy;
    }
  }
  for (const int32 proxy : moves) {
    if (proxy != b2BroadPhase::e_nullProxy) nodes[proxy].height = 0;
  }
}

void forgetMoves(b2BroadPhase& broadPhase) {
  dropDeadMoves(broadPhase);
  for (const int32 proxy :
       std::span(get<MoveBuffer>(broadPhase),
                 static_cast<std::size_t>(std::exchange(get<MoveCount>(broadPhase), 0)))) {
    if (proxy != b2BroadPhase::e_nullProxy) get<Tree>(broadPhase).ClearMoved(proxy);
  }
}

TreeView treeOf(const b2BroadPhase& broadPhase) {
  return {get<Nodes>(get<Tree>(broadPhase)), get<Root>(get<Tree>(broadPhase))};
}

}  // namespace keel::box2d
