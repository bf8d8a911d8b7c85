// A fleet of the same cars on the same ground, to drive on Keel or on Jolt's own vehicles.
#pragma once

#include <keel/keel.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace keel::bench {

inline constexpr float kLotHalfWidth = 512;

struct Lot {
  std::optional<HeightField> hills{};  ///< Omitted: a flat box.
  std::vector<Vec3> places{};          ///< Where each car's wheels are set down.
};

class Fleet {
 public:
  virtual ~Fleet() = default;

  /// Steers each car round a circle at about `speed`, and steps. Returns their mean speed.
  virtual float step(float speed) = 0;
};

inline float throttleFor(float wanted, float speed) { return speed < wanted ? 0.8F : 0.05F; }

/// Returns the steering that corners at about a fifth of gravity.
inline float circlingAt(float speed) { return 8 / (speed * speed); }

/// With `round`, Jolt casts cylinders. Otherwise it casts rays, which miss kerbs and gaps.
std::unique_ptr<Fleet> onVehicleConstraint(const Lot& lot, bool round);

}  // namespace keel::bench
