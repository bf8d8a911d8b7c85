// 200 characters that walk in circles, close enough to meet. The two sides take turns tick by tick,
// and are timed in processor time, so that other work on the machine meets both alike.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <utility>

#include "arena.hpp"

namespace keel::bench {
namespace {

constexpr std::size_t kCharacters = 200;
constexpr std::size_t kColumns = 20;
constexpr int kSettlingTicks = 60;
constexpr int kTicks = 300;
constexpr std::size_t kRepetitions = 5;

Vec3 placeOf(std::size_t index) {
  const std::size_t row = index / kColumns;
  return {static_cast<float>(index % kColumns) * 2.5F - 24, 0, static_cast<float>(row) * 5 - 23};
}

class Crowd {
 public:
  explicit Crowd(std::unique_ptr<Arena> arena) : arena_(std::move(arena)) {
    for (std::size_t index = 0; index < kCharacters; ++index)
      arena_->addCharacter(placeOf(index) + Vec3{0, 1});
  }

  // Nothing here starts a thread, so the process's time is this thread's.
  void tick(const std::array<Vec3, kCharacters>& velocities, bool counts) {
    std::array<Stance, kCharacters> stances;
    const std::clock_t begin = std::clock();
    for (std::size_t index = 0; index < kCharacters; ++index)
      stances[index] = arena_->walk(index, velocities[index]);
    arena_->step();
    if (counts) seconds += static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;

    for (std::size_t index = 0; counts && index < kCharacters; ++index)
      travel += length(stances[index].feet - last_[index].feet);
    last_ = stances;
  }

  double seconds{}, travel{};

 private:
  std::unique_ptr<Arena> arena_;
  std::array<Stance, kCharacters> last_{};
};

struct Timing {
  double ratio{}, keel{}, jolt{};  // the last two in milliseconds a tick
  bool comparable{};
};

Timing timeOnce(const Level& level) {
  std::array crowds{Crowd(onKeel(level)), Crowd(onCharacterVirtual(level))};
  for (int tick = -kSettlingTicks; tick < kTicks; ++tick) {
    std::array<Vec3, kCharacters> velocities;
    for (std::size_t index = 0; index < kCharacters; ++index) {
      const float heading = static_cast<float>(index) * 2.4F + static_cast<float>(tick) * kTick;
      velocities[index] = Vec3{std::cos(heading), 0, std::sin(heading)} * 3;
    }
    const std::size_t first = tick % 2 == 0 ? 0 : 1;
    crowds[first].tick(velocities, tick >= 0);
    crowds[1 - first].tick(velocities, tick >= 0);
  }

  // CharacterVirtual loses some speed on slopes and steps, and Keel does not.
  const auto& [keel, jolt] = crowds;
  return {keel.seconds / jolt.seconds, keel.seconds * 1000 / kTicks, jolt.seconds * 1000 / kTicks,
          std::abs(keel.travel / jolt.travel - 1) < 0.15};
}

// Kerbs to climb, and pillars to walk round.
Level town() {
  Level level{block({-40, -1, -40}, {40, 0, 40})};
  for (std::size_t index = 0; index < kCharacters; ++index) {
    const Vec3 corner = placeOf(index) + Vec3{0, 0, 2};
    level.push_back(block(corner, corner + Vec3{1, index % 2 == 0 ? 0.2F : 3, 1}));
  }
  return level;
}

}  // namespace

bool timeCrowds() {
  const std::pair<const char*, Level> levels[]{
      {"One box", {block({-40, -1, -40}, {40, 0, 40})}},
      {"200 kerbs and pillars", town()},
      {"Hills, as a mesh", {{.colliders = {{.shape = meshOf(hills(80, 1, 0.8F))}}}}},
      {"Hills, as a height field", {{.colliders = {{.shape = hills(80, 1, 0.8F)}}}}}};
  bool comparable = true;
  fmt::print("| Level | Keel, ms | `CharacterVirtual`, ms | Ratio |\n|---|---|---|---|\n");
  for (const auto& [name, level] : levels) {
    std::array<Timing, kRepetitions> timings;
    for (Timing& timing : timings) timing = timeOnce(level);
    std::ranges::sort(timings, {}, &Timing::ratio);
    const Timing& median = timings[kRepetitions / 2];
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f}{} |\n", name, median.keel, median.jolt,
               median.ratio, median.comparable ? "" : ", but they walked different distances");
    comparable = comparable && median.comparable;
  }
  return comparable;
}

}  // namespace keel::bench
