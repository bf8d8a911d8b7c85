// Makes random edits of every kind to a world of balls, and after each step checks what the world
// says against what follows from its descriptions alone.
#include <algorithm>
#include <random>
#include <set>

#include "support/strict_adapter.hpp"

namespace keel::conformance {
namespace {

using Pairs = std::set<std::pair<ColliderId, ColliderId>>;

class RandomEditTest : public StrictTest {
 protected:
  // Returns the final checksum.
  std::uint32_t play(unsigned seed, WorldOptions options = {}) {
    options.destroyBelowHeight = -10.0F;
    open(options);
    engine_.seed(seed);
    touching_.clear();
    sensed_.clear();
    floor_ = add(ground());
    for (int done = 0; done < 600 && !HasFailure(); ++done) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << done);
      // Bursts, with lulls that are long enough for bodies to fall asleep.
      const unsigned edits = done % 100 < 20 ? pick(4) : pick(25) / 24;
      for (unsigned count = 0; count < edits; ++count) edit();
      log.clear();
      calls.clear();
      step();
      std::erase_if(diagnostics, [](const Report& r) { return r.severity == Severity::Warning; });
      check();
    }
    return world->checksum();
  }

 private:
  struct Ball {
    Collider collider;
    RigidBody body;
    ColliderDesc desc;
    Vec3 center;
    float radius;
  };

  static float gapBetween(const Ball& a, const Ball& b) {
    return length(a.center - b.center) - a.radius - b.radius;
  }

  unsigned pick(std::size_t count) { return static_cast<unsigned>(engine_() % count); }
  float number(float low, float high) {
    return low + (high - low) * static_cast<float>(pick(1000)) / 1000;
  }
  Vec3 place() { return {number(-3, 3), number(0.4F, 3)}; }
  BodyType type() { return pick(2) == 0 ? BodyType::Dynamic : static_cast<BodyType>(pick(4)); }

  ColliderDesc part() {
    return {.shape = round(number(0.3F, 0.7F)),
            .offset = {{number(-0.3F, 0.3F), 0}},
            .sensor = pick(5) == 0,
            .filter = {pick(3) + 1U, pick(3) == 0 ? 1 : kAllGroups}};
  }

  JointDesc link(BodyId a, BodyId b) {
    const JointKind kinds[] = {FixedJoint{}, HingeJoint{.motor = Motor{0, 1.0F, 5}},
                               SliderJoint{.limits = Limits{-1, 1}}, RopeJoint{3},
                               SpringJoint{1, 50, 5}};
    return {.bodyA = a,
            .bodyB = a == b ? BodyId{} : b,
            .kind = kinds[pick(5)],
            .anchor = world->body(a).position(),
            .collide = pick(2) == 0,
            .breakForce = pick(2) == 0 ? 15.0F : 300.0F};
  }

  void edit() {
    const std::vector<BodyId> ids = world->bodies();
    if (ids.size() < 6 || (ids.size() < 14 && pick(4) == 0)) {
      const Sketch desc = ball(place()).with(&BodyDesc::angularDamping, 20);
      add(desc.with(&BodyDesc::colliders, {part()}).as(type()));
      return;
    }
    const RigidBody body = world->body(ids[1 + pick(ids.size() - 1)]);
    const RigidBody other = world->body(ids[1 + pick(ids.size() - 1)]);
    switch (pick(4)) {
      case 0: return editColliders(body);
      case 1: return editJoints(body, other);
      default: return editBody(body, other);
    }
  }

  void editBody(RigidBody body, RigidBody other) {
    switch (pick(10)) {
      case 0: world->removeBody(body); break;
      case 1: body.teleport(place(), Quat::fromAngle(number(-3, 3))); break;
      case 2: body.setEnabled(pick(3) != 0); break;
      case 3: body.setControlMode(type()); break;
      case 4: body.setMass(number(0.5F, 3)); break;
      case 5: body.applyImpulse({number(-2, 2), 2}); break;
      case 6: body.setGravityScale(static_cast<float>(pick(3))); break;
      case 7:
        if (other != body) body.ignore(other, pick(2) == 0);
        break;
      default:
        if (body.type() == BodyType::KinematicPosition) {
          body.setKinematicTarget({body.position() + Vec3{number(-0.2F, 0.2F), 0}});
        } else if (body.type() != BodyType::Static) {
          body.setLinearVelocity({static_cast<float>(pick(3)) - 1, 0});
        }
    }
  }

  void editColliders(RigidBody body) {
    const std::size_t count = body.colliders().size();
    if (count == 0 || (count < 3 && pick(4) == 0)) {
      world->addCollider(body, part());
      return;
    }
    const Collider collider = colliderOf(body, pick(count));
    switch (pick(4)) {
      case 0: world->removeCollider(collider); break;
      case 1: collider.setSensor(!collider.desc().sensor); break;
      case 2: collider.setFilter(part().filter); break;
      default: collider.update(part());
    }
  }

  void editJoints(RigidBody body, RigidBody other) {
    if (body.joints().empty()) {
      join(link(body, other));
    } else if (pick(2) == 0) {
      world->removeJoint(body.joints().front());
    } else {
      world->joint(body.joints().front()).update(link(body, other));
    }
  }

  void check() {
    for (const CollisionEnd& e : log.ends) touching_.erase({e.a.collider, e.b.collider});
    for (const CollisionStart& e : log.starts) touching_.insert({e.a.collider, e.b.collider});
    for (const TriggerExit& e : log.exits) sensed_.erase({e.sensor.collider, e.other.collider});
    for (const TriggerEnter& e : log.enters) sensed_.insert({e.sensor.collider, e.other.collider});
    for (const Pairs* pairs : {&touching_, &sensed_}) {
      for (const auto& [a, b] : *pairs) {
        ASSERT_TRUE(world->collider(a).valid() && world->collider(b).valid());
      }
    }

    std::vector<Ball> balls;
    for (const BodyId id : world->bodies()) {
      const RigidBody body = world->body(id);
      if (body == floor_) continue;
      if (body.enabled()) checkBody(body);
      for (const ColliderId part : body.colliders()) {
        const ColliderDesc desc = world->collider(part).desc();
        const float radius =
            planar() ? desc.shape.as<Circle>()->radius : desc.shape.as<Sphere>()->radius;
        balls.push_back(
            {world->collider(part), body, desc, body.pose() * desc.offset.position, radius});
      }
    }
    std::vector<OverlapHit> hits;
    wedged_.clear();
    for (const Ball& a : balls) {
      world->pointQuery(a.center, hits, {.includeSensors = true});
      EXPECT_EQ(
          std::ranges::count(hits, a.collider.id(), [](auto& h) { return h.target.collider; }),
          a.body.enabled() ? 1 : 0);
      const bool wedged = std::ranges::any_of(
          balls, [&](const Ball& b) { return b.body != a.body && gapBetween(a, b) < -slop(); });
      if (wedged) wedged_.insert(a.body);
    }
    for (const Ball& a : balls) {
      for (const Ball& b : balls) checkPair(a, b);
    }
  }

  void checkBody(RigidBody body) {
    const SolverBodyState solved = tap->bodies->readBody(body);
    EXPECT_THAT(solved.motion.pose.position, isNear(body.position()));
    if (body.type() != BodyType::Dynamic) return;
    EXPECT_EQ(solved.motion.sleeping, body.sleeping());
    if (!body.sleeping() || !body.joints().empty() || !world->supportsLiveProperties()) return;
    const auto isOwn = [&](ColliderId id) { return world->collider(id).body() == body; };
    EXPECT_TRUE(
        body.desc().gravityScale == 0 ||
        std::ranges::any_of(touching_, [&](auto& p) { return isOwn(p.first) || isOwn(p.second); }))
        << "body " << serialOf(body.id()) << " sleeps in mid-air";
  }

  void checkPair(const Ball& a, const Ball& b) {
    const std::pair<ColliderId, ColliderId> pair{a.collider, b.collider};
    const float gap = gapBetween(a, b);
    const auto both = [&](auto&& is) { return is(a.body) && is(b.body); };
    const bool interact = a.body != b.body && both([](RigidBody x) { return x.enabled(); }) &&
                          (a.desc.filter.groups & b.desc.filter.mask) != 0 &&
                          (b.desc.filter.groups & a.desc.filter.mask) != 0 &&
                          std::ranges::count(a.body.ignoredBodies(), b.body.id()) == 0;
    const bool senses = interact && a.desc.sensor &&
                        !both([](RigidBody x) { return x.type() == BodyType::Static; });
    if (std::abs(gap) > kRounding) {
      EXPECT_EQ(sensed_.contains(pair), senses && gap < 0) << testing::PrintToString(pair);
    }
    if (pair.first >= pair.second) return;

    const bool collide =
        interact && !a.desc.sensor && !b.desc.sensor &&
        !both([](RigidBody x) { return x.type() != BodyType::Dynamic; }) &&
        std::ranges::none_of(a.body.joints(), [&](JointId id) {
          return std::ranges::count(b.body.joints(), id) > 0 && !world->joint(id).desc().collide;
        });
    // Contacts are found before bodies move, so only a pair at rest must agree with its gap. A
    // body that is wedged may be shoved to and fro within a step.
    const bool atRest =
        both([](RigidBody x) { return x.sleeping() || x.type() == BodyType::Static; });
    const bool loose = !wedged_.contains(a.body) && !wedged_.contains(b.body);
    if (!collide || (atRest && (gap < -slop() || (gap > slop() && loose)))) {
      EXPECT_EQ(touching_.contains(pair), collide && gap < 0)
          << testing::PrintToString(pair) << " are " << gap << " apart";
    }
  }

  std::mt19937 engine_;
  RigidBody floor_;
  Pairs touching_, sensed_;
  std::set<BodyId> wedged_;
};

KEEL_SUITE_ON(RandomEdits, RandomEditTest);

TEST_P(RandomEdits, KeepPairsSleepersQueriesAndTheSolverInStep) {
  for (unsigned seed = 0; seed < 9; ++seed) {
    tap->hidesTuning = seed % 3 == 2;
    play(seed);
  }
}

TEST_P(RandomEdits, RepeatBitForBitOnAnyNumberOfThreads) {
  KEEL_NEEDS(Need::Determinism);
  const int threads = capabilities().features.contains(Feature::Threads) ? 3 : 1;
  const std::uint32_t first = play(1000);
  EXPECT_EQ(play(1000, {.threads = threads}), first);
}

}  // namespace
}  // namespace keel::conformance
