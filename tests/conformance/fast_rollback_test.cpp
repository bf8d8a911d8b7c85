// Rollback is exact in crowds of fast, spinning bodies, whatever the frames that were rolled back
// did. KEEL_FAST_SCENES sets how many scenes are tried.
#include <cstdlib>
#include <random>
#include <string>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

// Every value is on a coarse grid, so that hits often tie. Call its members only where C++ fixes
// the order, as in braces.
class Grid {
 public:
  Grid(std::uint64_t seed, bool planar) : random_(seed), planar_(planar) {}

  bool oneIn(std::uint64_t count) { return random_() % count == 0; }
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(random_() % count); }

  float within(int most, float unit) {
    return (static_cast<float>(below(2 * static_cast<std::size_t>(most) + 1)) -
            static_cast<float>(most)) *
           unit;
  }

  Vec3 place() { return {within(30, 0.05F), within(30, 0.05F), planar_ ? 0 : within(3, 0.05F)}; }

  Vec3 spin(int most, float unit) {
    const bool flat = planar_ || oneIn(2);
    return {flat ? 0 : within(most, unit), flat ? 0 : within(most, unit), within(most, unit)};
  }

  // Most bodies are aimed near the middle, to get there in one to four steps.
  Vec3 velocityFrom(Vec3 position) {
    const Vec3 miss = place() * 0.25F;
    return oneIn(6) ? miss : (miss - position) * (60 / static_cast<float>(1 + below(4)));
  }

 private:
  std::mt19937_64 random_;
  bool planar_;
};

class FastRollbackTest : public WorldTest {
 protected:
  static Shape anyShape(Grid& grid) {
    switch (grid.below(4)) {
      case 0: return round(0.1F);
      case 1: return box(0.2F, 0.1F);
      case 2: return Capsule{0.05F, 0.2F};
      default: break;
    }
    if (planar()) return Polygon{{{-0.1F, -0.1F}, {0.5F, 0}, {0, 0.2F}}};
    return grid.oneIn(2) ? Shape(Cone{0.1F, 0.25F}) : Cylinder{0.15F, 0.05F};
  }

  static BodyDesc anyBody(Grid& grid) {
    const Vec3 position = grid.place();
    const Vec3 turn = grid.spin(6, 0.25F);
    Sketch body = dynamic(anyShape(grid), position)
                      .with(&BodyDesc::rotation, Quat::fromAxisAngle(turn, length(turn)));
    if (grid.oneIn(8)) body = body.plus({.shape = anyShape(grid), .offset = {{0.3F, 0}}});
    if (grid.oneIn(8)) return body.as(BodyType::Static);
    if (grid.oneIn(10)) return body;
    body.linearVelocity = grid.velocityFrom(position);
    body.angularVelocity = grid.spin(20, 1);
    if (grid.oneIn(12)) return body.as(BodyType::KinematicVelocity);
    body.ccd = grid.oneIn(3) ? CcdMode::Disabled : CcdMode::Swept;
    return body.with(&ColliderDesc::restitution, grid.oneIn(3) ? 0.75F : 0);
  }

  void mispredict(Grid& grid) {
    const std::vector<BodyId> bodies = world->bodies();
    const RigidBody body = world->body(bodies[grid.below(bodies.size())]);
    switch (grid.below(5)) {
      case 0: body.teleport(grid.place()); break;
      case 1: body.applyImpulse(grid.place() * 30); break;
      case 2: world->removeBody(body); break;
      case 3: add(anyBody(grid)); break;
      default: break;
    }
  }

  std::uint64_t hashAfter(std::uint64_t steps) {
    for (; steps > 0; --steps) world->step(kDt);
    return world->stateHash();
  }

  bool rollsBackExactly(std::uint64_t seed) {
    Grid grid(seed, planar());
    world =
        *PhysicsWorld::create(makeAdapter(), {.dimension = GetParam().dimension,
                                              .gravity = grid.oneIn(2) ? kNoGravity : Vec3{0, -kG},
                                              .onDiagnostic = [](const Diagnostic&) {}});
    add(fixed(box(4, 0.5F), {0, grid.oneIn(2) ? -2.25F : -50}));
    hashAfter(grid.below(3));
    for (std::uint64_t left = 2 + grid.below(9); left > 0; --left) add(anyBody(grid));

    for (int done = 0; done < 3; ++done) {
      const Snapshot saved = *world->createSnapshot();
      const std::uint64_t steps = 1 + grid.below(3);
      const std::uint64_t expected = hashAfter(steps);
      if (grid.oneIn(2) && !world->restoreSnapshot(saved)) return false;
      mispredict(grid);
      hashAfter(grid.below(3));
      if (!world->restoreSnapshot(saved) || hashAfter(steps) != expected) return false;
    }
    return true;
  }
};

KEEL_SUITE_ON(FastRollback, FastRollbackTest);

TEST_P(FastRollback, IsExactAfterMispredictedEdits) {
  KEEL_NEEDS(Feature::ExactRestore, CcdMode::Swept, Need::Crates, ShapeType::Capsule,
             planar() ? ShapeType::Polygon : ShapeType::Cone,
             planar() ? ShapeType::Polygon : ShapeType::Cylinder);
  const char* asked = std::getenv("KEEL_FAST_SCENES");  // NOLINT(concurrency-mt-unsafe)
  const std::uint64_t count = asked != nullptr ? std::stoull(asked) : 1000;
  std::vector<std::uint64_t> differing;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    if (!rollsBackExactly(seed)) differing.push_back(seed);
  }
  EXPECT_THAT(differing, testing::IsEmpty()) << differing.size() << " of " << count << " scenes";
  open();
}

}  // namespace
}  // namespace keel::conformance
