// Queries of the past give what the same queries gave then, whatever has happened since.
#include "conformance/level_fixture.hpp"
#include "queries/brute_force.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

class PastTest : public LevelTest {
 protected:
  struct Answers {
    std::vector<std::vector<CastHit>> casts;
    std::vector<std::vector<OverlapHit>> overlaps;
  };

  Vec3 somewhere() { return {between(-4, 4), between(-4, 4), planar() ? 0 : between(-1.5F, 1.5F)}; }

  /// `shift` is how far the origin has moved since the rays were made.
  Answers ask(const std::vector<Ray>& rays, const QueryFilter& filter, Vec3 shift = {}) const {
    Answers answers;
    for (Ray ray : rays) {
      ray.origin -= shift;
      world->raycastAll(ray, answers.casts.emplace_back(), filter);
      world->shapeCastAll({round(0.2F), {ray.origin}, ray.direction, 9},
                          answers.casts.emplace_back(), filter);
      answers.casts.push_back({world->closestPoint(ray.origin, kInfinity, filter).value()});
      world->overlapBox({ray.origin}, {0.7F, 0.4F, planar() ? 0 : 0.5F},
                        answers.overlaps.emplace_back(), filter);
      world->pointQuery(ray.origin, answers.overlaps.emplace_back(), filter);
    }
    return answers;
  }

  /// Returns how many answers differ.
  static int countDiffering(const Answers& now, const Answers& then, Vec3 shift,
                            bool inNormals = true) {
    const auto isSame = [&](const CastHit& a, const CastHit& b) {
      return a.target == b.target && std::abs(a.distance - b.distance) < 5e-3F &&
             (a.distance == 0 || (length(a.point + shift - b.point) < 0.03F &&
                                  (!inNormals || dot(a.normal, b.normal) > 0.98F)));
    };
    int count = 0;
    for (std::size_t at = 0; at < then.casts.size(); ++at)
      count += std::ranges::equal(now.casts[at], then.casts[at], isSame) ? 0 : 1;
    for (std::size_t at = 0; at < then.overlaps.size(); ++at)
      count += now.overlaps[at] == then.overlaps[at] ? 0 : 1;
    return count;
  }

  SnapshotRing history{16, Restore::Portable};
};

KEEL_SUITE_ON(Past, PastTest);

TEST_P(Past, IsWhatWasSeenThenAfterAnyKindOfChange) {
  enum Change { Moved, Removed, Disabled, Reshaped, Offset, Refiltered, Shifted };
  for (const Change change : {Moved, Removed, Disabled, Reshaped, Offset, Refiltered, Shifted}) {
    open(kWeightless);
    std::vector<RigidBody> bodies;
    for (const brute::Sample& sample : brute::samples(planar())) {
      const Sketch body = isHollow(sample.shape.type())
                              ? fixed(sample.shape)
                              : dynamic(sample.shape).moving({1, 2}).spinning(3);
      bodies.push_back(add(body.with(&BodyDesc::position, somewhere())
                               .with(&BodyDesc::rotation, anyTurn())
                               .with(&BodyDesc::userData, bodies.size())
                               .with(&ColliderDesc::filter, {1, 0})));
    }
    add(fixed(round(1), {0, -6}));
    step();
    std::vector<Ray> rays(200);
    for (Ray& ray : rays) ray = {somewhere(), somewhere(), 9};
    const Answers then = ask(rays, {.mask = 1});
    ASSERT_TRUE(history.capture(*world));

    const Vec3 shift = change == Shifted ? Vec3{30, 7} : Vec3{};
    world->shiftOrigin(shift);
    for (const RigidBody body : bodies) {
      ColliderDesc desc = colliderOf(body).desc();
      if (change == Reshaped) desc.shape = round(0.1F);
      if (change == Offset) desc.offset = {{1, 1}, anyTurn()};
      if (change == Refiltered) desc.filter.groups = 2;
      ASSERT_TRUE(colliderOf(body).update(desc));
      if (change == Moved) body.teleport(somewhere(), anyTurn());
      if (change == Disabled) body.setEnabled(false);
      if (change == Removed) world->removeBody(body);
    }
    add(fixed(round(2)));
    step(change == Refiltered ? 0 : 10);
    const std::uint64_t hash = world->stateHash();
    const Answers past = ask(rays, {.mask = 1, .at = history.at(1).value()}, shift);
    EXPECT_EQ(countDiffering(past, then, shift, false), 0) << change;

    // A hit on a corner may be given the normal of any face that meets there.
    EXPECT_LE(countDiffering(past, then, shift), 3) << change;
    EXPECT_GT(countDiffering(ask(rays, {}, shift), then, shift), 200);
    EXPECT_EQ(world->stateHash(), hash);
  }
}

TEST_P(Past, ACastFromWithinOrBehindAHollowShapeThatHasGoneIsAsItWas) {
  for (const brute::Sample& sample : brute::samples(planar())) {
    if (!isHollow(sample.shape.type())) continue;
    open(kWeightless);
    history.clear();
    const RigidBody body = add(fixed(sample.shape));
    std::vector<Ray> rays(300);
    for (Ray& ray : rays) ray = {somewhere() * 0.3F, somewhere(), 9};
    const auto countHits = [&](const QueryFilter& filter) {
      std::array<std::size_t, 2> counts{};
      for (const Ray& ray : rays) {
        counts[0] += world->raycast(ray, filter) ? 1U : 0U;
        counts[1] +=
            world->shapeCast({round(0.2F), {ray.origin}, ray.direction, 9}, filter) ? 1U : 0U;
      }
      return counts;
    };
    const auto then = countHits({});
    ASSERT_TRUE(history.capture(*world));
    world->removeBody(body);
    EXPECT_EQ(countHits({.at = history.at(0).value()}), then) << toString(sample.shape.type());
  }
}

TEST_P(Past, BetweenTwoStepsIsInProportion) {
  for (const float unit : {1.0F, 0.02F}) {
    for (const int stride : {1, 3}) {
      open({.gravity = kNoGravity, .units = {.metersPerLength = unit}});
      history.clear();
      const RigidBody runner = add(ball({}, 0.5F / unit).moving({30 / unit, 0}));
      const Character hero = *world->addCharacter({.position = {0, 5 / unit}});
      for (int done = 0; done <= 12; ++done) {
        ASSERT_TRUE(done % stride != 0 || history.capture(*world));
        hero.moveAndSlide({9 / unit, 0}, kDt);
        step();
      }
      world->removeBody(runner);
      for (const double when : {0.0, 0.25, 4.5, 7.99, 12.0}) {
        const QueryFilter filter{.at = history.at(when).value()};
        const auto frontAt = [&](float height) {
          return world->raycast({{-9 / unit, height / unit}, {1, 0}}, filter).value().point.x *
                 unit;
        };
        EXPECT_NEAR(frontAt(0), 30 * when * kDt - 0.5, 1e-3);
        EXPECT_NEAR(frontAt(6), 9 * when * kDt - 0.3, 1e-3);
        EXPECT_EQ(allocationsIn([&] { frontAt(0); }), 0U);
      }
    }
  }
}

TEST_P(Past, ATeleportedBodyWasNeverInBetween) {
  const RigidBody body = add(ball().weightless());
  ASSERT_TRUE(history.capture(*world));
  body.teleport({20, 0});
  step();
  ASSERT_TRUE(history.capture(*world));
  for (const auto& [when, x] : {std::pair(0.4, 0.0F), {0.6, 20.0F}})
    EXPECT_NEAR(world->raycast({{-5, 0}, {1, 0}}, {.at = *history.at(when)}).value().point.x,
                x - 0.5F, kRounding);
}

TEST_P(Past, ATimeThatIsNotThisWorldsIsRefused) {
  EXPECT_THAT(history.at(0).error().message, testing::HasSubstr("empty"));
  add(ball());
  ASSERT_TRUE(history.capture(*world));
  for (const double when : {-0.1, 0.1, double{kNan}})
    EXPECT_THAT(history.at(when).error().message, testing::HasSubstr("from 0 to 0"));
  std::vector<OverlapHit> hits;
  const Snapshot read = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
  EXPECT_TRUE(invalid(world->pointQuery({}, hits, {.at = {&read}}), {"at.before"}));
  EXPECT_TRUE(invalid(world->pointQuery({}, hits, {.at = {history.find(0), history.find(0), 2}}),
                      {"at.alpha"}));
  EXPECT_TRUE(hits.empty());
}

}  // namespace
}  // namespace keel::conformance
