#include <string_view>

#include "cave.hpp"

namespace games {
namespace {

// Rock is #, with the slopes / and \, and a deck to jump up through is =. Dirt, which can be dug,
// is a colon, with the slopes < and >.
constexpr std::string_view kSigns = " #/\\=:<>";
constexpr std::array<std::string_view, 16> kMap{
    R"(################################################################)",
    R"(#            ##                                                #)",
    R"(#            ##                                                #)",
    R"(#            ##                                                #)",
    R"(#            ##                                                #)",
    R"(#            ##                                                #)",
    R"(#            ##      #######                                   #)",
    R"(#            ##      #######         ####       ===            #)",
    R"(#            ::      #######         ####                      #)",
    R"(#            ::      #######         ####           ===        #)",
    R"(#            ::      #######         ####                      #)",
    R"(#     <::>   ::      #######         ####                      #)",
    R"(############################                   /################)",
    R"(############################                  /#################)",
    R"(############################\                /##################)",
    R"(################################################################)",
};

keel::Vec3 at(float column, float row) { return keel::Vec3{column, row} * kTile; }

keel::ColliderId addMap(keel::PhysicsWorld& world) {
  std::vector<std::uint8_t> tiles;
  for (const std::string_view row : kMap) {
    for (const char sign : row) tiles.push_back(static_cast<std::uint8_t>(kSigns.find(sign)));
  }
  const keel::TileKind up{.start = 0, .end = 1};
  const keel::TileKind down{.start = 1, .end = 0};
  const keel::TileMap map{.columns = kMap[0].size(),
                          .rows = kMap.size(),
                          .tiles = tiles,
                          .tileSize = {kTile, kTile},
                          .kinds = {{}, up, down, {.oneWay = true}, {}, up, down}};
  return world.addBody({.name = "cave", .colliders = {{.shape = map, .scale = {1, -1}}}})
      ->colliders()[0];
}

CaveLevel::Lift addLift(keel::PhysicsWorld& world, keel::Vec3 from, keel::Vec3 to) {
  return {*world.addBody({.name = "lift",
                          .type = keel::BodyType::KinematicPosition,
                          .position = from,
                          .colliders = {{.shape = keel::Rectangle{{kTile - 1, 4}},
                                         .offset = {{0, 4}},
                                         .oneWay = keel::Vec3{0, -1}}}}),
          from, to};
}

void addRope(keel::PhysicsWorld& world, keel::Vec3 top) {
  constexpr float kLink = 16;
  keel::BodyId above;
  for (int link = 0; link < 9; ++link, top.y += kLink) {
    const keel::BodyId below = *world.addBody(
        {.name = "rope",
         .type = keel::BodyType::Dynamic,
         .position = top + keel::Vec3{0, kLink / 2},
         .mass = 1.0F,
         .linearDamping = 0.5F,
         .colliders = {{.shape = keel::Capsule{2, kLink / 2 - 2},
                        .filter = {CaveLevel::Rope, ~std::uint64_t{CaveLevel::Flesh}}}}});
    world.addJoint({.bodyA = below, .bodyB = above, .kind = keel::HingeJoint{}, .anchor = top});
    above = below;
  }
}

keel::BodyId addHero(keel::PhysicsWorld& world, keel::Vec3 feet) {
  const keel::ColliderDesc chest{
      .shape = keel::Rectangle{{8, 14}}, .offset = {{0, -28}}, .filter = {CaveLevel::Flesh}};
  const keel::ColliderDesc sword{.shape = keel::Rectangle{{16, 3}},
                                 .offset = {{28, -28}},
                                 .sensor = true,
                                 .filter = {0, 0}};  // until it is swung
  return *world.addCharacter({.name = "hero",
                              .position = feet,
                              .height = 48.0F,
                              .filter = {CaveLevel::Solid, ~std::uint64_t{CaveLevel::Rope}},
                              .hitBoxes = {chest, sword}});
}

}  // namespace

CaveLevel::CaveLevel(keel::PhysicsWorld& world)
    : map(addMap(world)),
      lifts{addLift(world, at(20, 12), at(20, 6)), addLift(world, at(42, 7), at(47, 7))},
      flag(*world.addBody(
          {.name = "flag",
           .position = at(60, 11),
           .colliders = {{.shape = keel::Rectangle{{2 * kTile, kTile}}, .sensor = true}}})),
      heroes{addHero(world, at(4, 12)), addHero(world, at(2.5F, 12))} {
  addRope(world, at(32, 1));
  world.addField({.name = "pool",
                  .law = keel::WaterField{},
                  .volume = keel::FieldVolume{keel::Rectangle{(kPool.high - kPool.low) / 2},
                                              {(kPool.low + kPool.high) / 2}}});
  for (const float column : {29.0F, 30.2F}) {
    world.addBody({.name = "crate",
                   .type = keel::BodyType::Dynamic,
                   .position = at(column, 11),
                   .mass = 120.0F,
                   .colliders = {{.shape = keel::Rectangle{{14, 8}}}}});
  }
}

}  // namespace games
