// Value noise in space and time. It uses only integers and basic arithmetic, so it is the same
// everywhere.
#include "kinds/fields/laws.hpp"

#include <xxhash.h>

#include <cmath>
#include <cstddef>

namespace keel::detail {
namespace {

constexpr std::size_t kAxes = 4;

// The lattice repeats after this many cells, which keeps any coordinate within an integer.
constexpr double kPeriod = 0x1p32;

// Returns three values from the three thirds of one hash.
Vec3 latticeValue(std::uint64_t seed, const std::array<std::uint32_t, kAxes>& corner) {
  constexpr int kBits = 21;
  constexpr std::uint64_t kMask = (std::uint64_t{1} << kBits) - 1;
  const std::uint64_t hash = XXH3_64bits_withSeed(corner.data(), sizeof corner, seed);
  const auto third = [hash](int index) {
    return static_cast<float>(hash >> index * kBits & kMask) * (2 / static_cast<float>(kMask)) - 1;
  };
  return {third(0), third(1), third(2)};
}

}  // namespace

Vec3 noise(std::uint64_t seed, const std::array<double, kAxes>& at) {
  std::array<std::uint32_t, kAxes> cell{};
  std::array<float, kAxes> blend{};
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    const double whole = std::floor(at[axis]);
    const auto part = static_cast<float>(at[axis] - whole);
    cell[axis] = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(whole, kPeriod)));
    blend[axis] = part * part * (3 - 2 * part);
  }

  Vec3 sum;
  for (unsigned corner = 0; corner < 1U << kAxes; ++corner) {
    std::array<std::uint32_t, kAxes> point = cell;
    float weight = 1;
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      const bool upper = (corner >> axis & 1) != 0;
      point[axis] += upper ? 1 : 0;
      weight *= upper ? blend[axis] : 1 - blend[axis];
    }
    if (weight > 0) sum += latticeValue(seed, point) * weight;
  }
  return sum;
}

}  // namespace keel::detail
