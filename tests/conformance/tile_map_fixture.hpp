// What the suites for tile maps share: maps drawn as rows of letters.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conformance/level_fixture.hpp"

namespace keel::conformance {

class DrawnMapTest : public LevelTest {
 protected:
  using Rows = std::vector<std::string>;

  /// `=` is a level deck. `<` is one that rises along +X, and `>` one that falls.
  static constexpr std::string_view kLegend = ".#/\\_=v[<>";

  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(ShapeType::TileMap, Feature::ContactEditing, Feature::AxisLocks, Need::Crates,
               Feature::Sleep);
  }

  static TileMap mapOf(const Rows& rows, float size = 1) {
    std::vector<std::uint8_t> tiles;
    for (const std::string& row : rows) {
      for (const char letter : row)
        tiles.push_back(static_cast<std::uint8_t>(kLegend.find(letter)));
    }
    return {static_cast<std::uint32_t>(rows.front().size()),
            static_cast<std::uint32_t>(rows.size()),
            tiles,
            {size, size},
            {{},
             {0, 1},
             {1, 0},
             {0.5F, 0.5F},
             {.oneWay = true},
             {1, 0, TileSide::Top},
             {0.5F, 0.5F, TileSide::Left},
             {.start = 0, .oneWay = true},
             {.end = 0, .oneWay = true}}};
  }

  /// The map's lowest row lies just under y = 0.
  Collider addMap(const Rows& rows, float size = 1) {
    return colliderOf(add(
        fixed(mapOf(rows, size), {0, static_cast<float>(rows.size() - 1) * size}).frictionless()));
  }

  RigidBody addBlock(Vec3 position, Vec3 velocity = {}, float half = 0.3F) {
    return add(dynamic(box(half, half), position)
                   .frictionless()
                   .moving(velocity)
                   .with(&BodyDesc::lockRotation, {true, true, true}));
  }
};

}  // namespace keel::conformance
