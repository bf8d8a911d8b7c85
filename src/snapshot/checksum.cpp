// The quantised FNV-1a digest, and a world's checksum, which covers only motion.
#include "keel/checksum.hpp"

#include <cmath>
#include <limits>

#include "core/access.hpp"

namespace keel {
namespace {

// Rounds ties towards +∞. `floor(x + 0.5)` would be wrong just below a half, and above 2^52.
std::int64_t quantise(double value) {
  constexpr double kPastLargest = 0x1p63;
  const double scaled = value * 1e6;
  if (std::isnan(scaled)) return 0;
  if (scaled >= kPastLargest) return std::numeric_limits<std::int64_t>::max();
  if (scaled <= -kPastLargest) return std::numeric_limits<std::int64_t>::min();
  const double whole = std::floor(scaled);
  return static_cast<std::int64_t>(whole) + (scaled - whole >= 0.5 ? 1 : 0);
}

}  // namespace

void Checksum::add(double value) {
  constexpr std::uint32_t kPrime = 16777619U;
  const auto bits = static_cast<std::uint64_t>(quantise(value));
  for (int shift = 0; shift < 64; shift += 8) {
    digest_ = (digest_ ^ static_cast<std::uint8_t>(bits >> shift)) * kPrime;
  }
}

std::uint32_t PhysicsWorld::checksum() const {
  const detail::State& state = detail::worldOf(*this).state;
  Checksum sum;
  state.bodies.forEach([&](const detail::BodyRecord& body) {
    const detail::Motion& motion = state.motionOf(body);
    const auto& [position, rotation] = motion.pose;
    for (const float value :
         {position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w,
          motion.linear.x, motion.linear.y, motion.linear.z, motion.angular.x, motion.angular.y,
          motion.angular.z}) {
      sum.add(value);
    }
  });
  return sum.digest();
}

}  // namespace keel
