// Saved meshes, whole and damaged.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <memory>

#include "nav/nav_fixture.hpp"

namespace keel::nav {
namespace {

using Bytes = std::vector<std::byte>;

class SavingTest : public NavTest {
 protected:
  NavMesh bakeSample() {
    addFloor();
    add(divider(5));
    NavMesh mesh = bake({.region = Aabb{{-9, -1, -9}, {9, 9, 9}}});
    door = mesh.add(Obstacle{Box{{0.1F, 1, 1.5F}}, {{0, 1, 6.5F}}}).value();
    EXPECT_TRUE(mesh.add(Area{Box{{1, 1, 1}}, {{-3, 0, 0}}, 4}));
    EXPECT_TRUE(mesh.add(Link{.start = {-1, 0, -6}, .end = {1, 0, -6}, .cost = 5, .userData = 9}));
    return mesh;
  }

  // Gives edited bytes the length and the seal that docs/formats.md asks for.
  static Bytes resealed(Bytes bytes) {
    const auto put = [&bytes](std::size_t at, std::uint64_t value) {
      for (std::size_t part = 0; part < 8; ++part)
        bytes[at + part] = static_cast<std::byte>(value >> 8 * part);
    };
    put(12, bytes.size());
    put(bytes.size() - 8, XXH3_64bits(bytes.data(), bytes.size() - 8));
    return bytes;
  }

  static ErrorCode refusalOf(const Bytes& bytes) { return NavMesh::fromBytes(bytes).error().code; }

  MarkId door;
};

KEEL_SUITE_ON(NavSaving, SavingTest);

TEST_P(NavSaving, ALoadedMeshIsTheSameWithItsMarks) {
  NavMesh mesh = bakeSample();
  const Bytes bytes = mesh.toBytes();
  NavMesh loaded = NavMesh::fromBytes(bytes).value();
  EXPECT_TRUE(loaded.toBytes() == bytes);
  EXPECT_TRUE(loaded.triangles() == mesh.triangles());
  EXPECT_EQ(pathOn(loaded).links.size(), 1U);
  EXPECT_EQ(pathOn(loaded), pathOn(mesh));
  ASSERT_TRUE(loaded.setEnabled(door, false) && mesh.setEnabled(door, false));
  EXPECT_EQ(pathOn(loaded), pathOn(mesh));
  EXPECT_EQ(loaded.add(Link{}).value(), mesh.add(Link{}).value());
}

TEST_P(NavSaving, ALoadedMeshKnowsItsLevelAndIsUpdatedTileByTile) {
  NavMesh loaded = NavMesh::fromBytes(bakeSample().toBytes()).value();
  open();
  addFloor();
  EXPECT_TRUE(loaded.stale(*world));
  add(divider(5));
  EXPECT_FALSE(loaded.stale(*world));
  EXPECT_THAT(NavMesh::bake(loaded.level()).error().message, testing::HasSubstr("has no shapes"));
  add(block({4, 0, 4}, {5, 3, 5}));
  EXPECT_EQ(loaded.update(*world).value(), 1U);
  EXPECT_FALSE(loaded.stale(*world) || canStand(loaded, {4.5F, 0, 4.5F}));
}

// The bytes are written here as docs/formats.md lays them out, so a change of layout fails this.
TEST_P(NavSaving, VersionOneIsReadAsItIsDocumented) {
  Bytes bytes;
  const auto put = [&bytes](auto... values) {
    const auto one = [&bytes](auto value) {
      auto own = std::bit_cast<std::array<std::byte, sizeof(value)>>(value);
      if (std::endian::native == std::endian::big) std::ranges::reverse(own);
      for (const std::byte part : own) bytes.push_back(part);
    };
    (one(values), ...);
  };
  constexpr std::uint64_t kBlank = 0;
  put('K', 'E', 'E', 'L', 'N', 'A', 'V', 'M', 1U, kBlank);
  put(0.0F, 1.0F, 0.0F, 1.0F, 1.0F, kAllGroups, kAllGroups, 0.25F);  // up, units, filter, cell size
  put(0.25F, 1.0F, 0.125F, 0.125F, 0.03125F, 0.7F, false);           // the character, and no region
  put(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 100.0, 0.0, 0.0, 0U);  // origins, anchor, and no colliders
  put(1U, 1, 0, kBlank);                                   // one tile
  put(3U, 0.0F, 8.0F, 0.0F, 0.0F, 8.0F, 40.0F, 40.0F, 8.0F, 0.0F);  // its vertices
  put(1U, 3U, 0U, 1U, 2U, 0U);                                      // its face, and no losses
  put(1U, std::uint64_t{4}, std::uint8_t{2}, true, 1.0F);           // one mark, a link
  put(133.0, 2.0, 1.0, 133.0, 9.0, 1.0, false, kBlank);
  put(std::uint64_t{4}, kBlank);  // the last id, and the seal
  bytes = resealed(bytes);

  const NavMesh mesh = NavMesh::fromBytes(bytes).value();
  EXPECT_THAT(mesh.triangles().vertices,
              testing::ElementsAre(Vec3{132, 2, 0}, Vec3{132, 2, 10}, Vec3{142, 2, 0}));
  EXPECT_EQ(mesh.warnings().at(0).position, (Vec3{133, 9, 1}));
  EXPECT_TRUE(mesh.toBytes() == bytes);
}

TEST_P(NavSaving, BytesThatAreCutDamagedOrTooManyAreRefused) {
  const Bytes whole = bakeSample().toBytes();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    Bytes bytes = whole;
    bytes[at] ^= std::byte{0x10};
    ASSERT_EQ(refusalOf(bytes), ErrorCode::CorruptData) << at;
    bytes.assign(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(at));
    ASSERT_EQ(refusalOf(bytes), ErrorCode::CorruptData) << at;
    if (at < 28) continue;
    ASSERT_EQ(refusalOf(resealed(bytes)), ErrorCode::CorruptData) << at;
  }
  Bytes longer = whole;
  longer.resize(whole.size() + 1);
  EXPECT_EQ(refusalOf(resealed(longer)), ErrorCode::CorruptData);

  // Its pages are never touched, so this takes no memory.
  const auto huge = std::make_unique_for_overwrite<std::byte[]>(kMaxSavedBytes + 1);
  EXPECT_EQ(NavMesh::fromBytes({huge.get(), kMaxSavedBytes + 1}).error().code,
            ErrorCode::LimitExceeded);

  Bytes later = whole;
  later[8] = std::byte{2};
  EXPECT_EQ(NavMesh::fromBytes(resealed(later)).error(),
            (Error{ErrorCode::Incompatible,
                   "fromBytes: the version is 2; this release reads version 1"}));
}

// A seal stops accidents. Behind it, any value must be refused or be safe to use.
TEST_P(NavSaving, DamageUnderAGoodSealIsRefusedOrHarmless) {
  const Bytes whole = bakeSample().toBytes();
  int refusals = 0;
  for (std::size_t at = 20; at < whole.size() - 8; ++at) {
    for (const int flip : {0x01, 0x40, 0xFF}) {
      Bytes bytes = whole;
      bytes[at] ^= static_cast<std::byte>(flip);
      const Result<NavMesh> mesh = NavMesh::fromBytes(resealed(bytes));
      if (!mesh) {
        ASSERT_THAT(mesh.error().message, testing::StartsWith("fromBytes: "));
        ++refusals;
        continue;
      }
      for (const Vec3 point : pathOn(*mesh).points) ASSERT_TRUE(std::isfinite(length(point))) << at;
      Agent agent;
      ASSERT_TRUE(agent.setGoal(*mesh, {5, 0, 0}));
      for (float z = -7; z < 7; z += 2) ASSERT_TRUE(agent.steer(*mesh, {-2, 0, z}));
    }
  }
  EXPECT_GT(refusals, 500);
}

}  // namespace
}  // namespace keel::nav
