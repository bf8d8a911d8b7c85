// Levels made of tiles: outlines in 2D, and a mesh in 3D.
#include "keel/tiles.hpp"

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class TilesTest : public WorldTest {
 protected:
  static ShapeType surface() { return planar() ? ShapeType::Chain : ShapeType::TriangleMesh; }

  // Of 1 m tiles, with the top of the lowest row at y = 0 and the first tile's middle at x = 0.
  void addLevel(TileGrid grid) {
    grid.origin = {-0.5F, -1, planar() ? 0 : -0.5F};
    Sketch level;
    if (planar()) {
      for (const Chain& loop : outlineTiles(grid).value()) level = level.plus({.shape = loop});
    } else {
      level = level.plus({.shape = meshTiles(grid).value()});
    }
    add(level.frictionless());
  }

  RigidBody addSlider(Vec3 position, Vec3 velocity) {
    return add(dynamic(box(0.4F, 0.4F), position)
                   .frictionless()
                   .moving(velocity)
                   .with(&BodyDesc::lockRotation, {true, true, true}));
  }
};

KEEL_SUITE_ON(Tiles, TilesTest);

TEST_P(Tiles, ABoxSlidesAlongFortyTilesWithoutSlowing) {
  KEEL_NEEDS(surface(), Need::Crates, Feature::AxisLocks);

  // Whether a box would catch on separate tiles depends on how deep it sinks when it lands, and on
  // where its steps fall.
  for (int drop = -1; drop < 20; ++drop) {
    const Vec3 start = Vec3{0, 0.4F} + Vec3{0.013F, 0.02F} * static_cast<float>(drop);
    open();
    addLevel({.columns = 40, .rows = 1, .solid = std::vector<std::uint8_t>(40, 1)});
    const RigidBody slider = addSlider(start, {5, 0});
    run(6);

    // Nothing acts along the floor. A catch on a seam would cost far more than 5%.
    EXPECT_THAT(slider.linearVelocity(), isNear({5, 0}, 0.25F));
    EXPECT_THAT(slider.position(), isNear({start.x + 30, 0.4F}, slop()));
  }
}

TEST_P(Tiles, AHoleHoldsABodyEvenWhereTilesMeetOnlyAtCorners) {
  KEEL_NEEDS(surface());
  open({.gravity = Vec3{kG, -kG}});
  addLevel({.columns = 3, .rows = 3, .solid = {0, 1, 0, 1, 0, 1, 0, 1, 0}});
  const RigidBody marble = add(ball({1, 0.5F}, 0.2F));
  run(2);
  EXPECT_THAT(marble.position(), isNear({1.3F, 0.2F}, slop(0.4F)));
}

}  // namespace
}  // namespace keel::conformance
