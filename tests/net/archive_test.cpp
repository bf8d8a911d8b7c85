// Every kind of variable that a game may list comes back, and is named where it differs.
#include <bitset>
#include <chrono>
#include <cstring>
#include <deque>
#include <random>

#include "net/match_fixture.hpp"

namespace keel::conformance {
namespace {

enum class Mood : std::uint8_t { Calm, Cross };

struct Padded {
  bool flag{};
  double amount{};
  std::optional<std::int16_t> charge{};
  std::array<Mood, 2> moods{};

  bool operator==(const Padded&) const = default;
};

struct Pool {
  float levels[3]{};
  int count{};

  const float* begin() const { return levels; }
  bool operator==(const Pool&) const = default;
};

struct Variables {
  Padded padded{};
  std::string name{};
  std::deque<Pose> trail{};
  std::map<BodyId, std::vector<float>> loads{};
  std::set<std::pair<int, JointId>> marks{};
  std::uint8_t grid[2][3]{};
  Pool pool{};
  std::variant<std::monostate, int, std::string> held{};
  std::tuple<std::bitset<9>, std::vector<bool>, std::chrono::milliseconds> odds{};
  std::mt19937 random{1};

  void describe(net::Archive& archive) {
    archive("padded", padded)("name", name)("trail", trail)("loads", loads)("marks", marks);
    archive("grid", grid)("pool", pool)("held", held)("odds", odds)("random", random);
  }
  bool operator==(const Variables&) const = default;
};

class ArchiveTest : public MatchTest {
 protected:
  /// Returns a timeline whose first frame turns `variables` into `later`.
  net::Timeline<bool> timelineTo(Variables& variables, const Variables& later) {
    auto timeline =
        net::Timeline<bool>::create(
            *world, {.players = 1,
                     .advance = [&variables, later](const auto& /*frame*/) { variables = later; },
                     .state = [&variables](net::Archive& archive) { variables.describe(archive); }})
            .value();
    EXPECT_TRUE(timeline.advance(std::array{true}));
    return timeline;
  }

  const Variables full{
      {true, 0.1, -3, {Mood::Cross}},
      "{é}",
      {{{1, 2}}, {{3, 4}}},
      {{BodyId::fromBits(1 << 24), {1, kInfinity}}, {BodyId::fromBits(2 << 24), {}}},
      {{-1, {}}, {5, {}}},
      {{1, 2, 3}, {4, 5, 6}},
      {{1, 2, 3}, 2},
      "key",
      {0x105, {true, false, true}, std::chrono::seconds(2)},
      std::mt19937(7)};
};

KEEL_SUITE_ON(Archives, ArchiveTest);

TEST_P(Archives, BringBackEveryKindOfVariable) {
  for (const bool grows : {true, false}) {
    const Variables first = grows ? Variables{} : full;
    const Variables second = grows ? full : Variables{};
    Variables variables = first;
    net::Timeline<bool> timeline = timelineTo(variables, second);
    const std::vector<std::byte> bytes = timeline.exportFrame(1).value();
    ASSERT_TRUE(timeline.rollBack(0));
    EXPECT_TRUE(variables == first);
    ASSERT_TRUE(timeline.importFrame(bytes));
    EXPECT_TRUE(variables == second);
  }
}

TEST_P(Archives, NameTheFirstVariableThatDiffers) {
  const auto nameOf = [this](const auto& edit) {
    Variables other = full;
    edit(other);
    std::array<Variables, 2> both{};
    const std::vector<std::byte> bytes = timelineTo(both[1], other).exportFrame(1).value();
    const Difference found = timelineTo(both[0], full).compareFrame(bytes)->value();
    EXPECT_TRUE(both[0] == full);
    return found.field + " " + found.first + " " + found.second;
  };
  EXPECT_EQ(nameOf([](Variables& v) { v.padded.amount = 0.25; }), "padded[1] 0.1 0.25");
  EXPECT_EQ(nameOf([](Variables& v) { v.padded.charge = -4; }), "padded[2] -3 -4");
  EXPECT_EQ(nameOf([](Variables& v) { v.padded.charge.reset(); }), "padded[2].isSet true false");
  EXPECT_EQ(nameOf([](Variables& v) { v.trail[1].position.y = 4.5F; }),
            "trail[1].position.y 4 4.5");
  EXPECT_EQ(nameOf([](Variables& v) { v.loads.erase(v.loads.begin()); }), "loads.size 2 1");
  EXPECT_EQ(nameOf([](Variables& v) { v.grid[1][2] = 9; }), "grid[1][2] 6 9");
}

TEST_P(Archives, PaddingIsNotHashed) {
  std::set<std::uint64_t> hashes;
  for (const int junk : {0, 0x5A}) {
    Pad pad;
    std::memset(static_cast<void*>(&pad), junk, sizeof pad);
    pad.run = 1;
    pad.strafe = 0;
    pad.jump = pad.fire = false;
    const auto state = [&pad](net::Archive& archive) { archive("pad", pad); };
    hashes.insert(
        *net::Timeline<Pad>::create(*world, {.advance = [](const auto&) {}, .state = state})
             ->hash(0));
  }
  EXPECT_EQ(hashes.size(), 1U);
}

TEST_P(Archives, AFrameOfAnotherGameIsRefusedAndChangesNothing) {
  std::array<Variables, 2> both{};
  const std::vector<std::byte> bytes = timelineTo(both[0], full).exportFrame(1).value();
  std::vector<std::vector<int>> lists{{1, 2}};
  auto other = net::Timeline<bool>::create(
                   *world, {.advance = [](const auto&) {},
                            .state = [&lists](net::Archive& archive) { archive("lists", lists); }})
                   .value();
  EXPECT_TRUE(refused(other.importFrame(bytes), ErrorCode::CorruptData, {"Game::state"}));
  EXPECT_EQ(lists, (std::vector<std::vector<int>>{{1, 2}}));
}

}  // namespace
}  // namespace keel::conformance
