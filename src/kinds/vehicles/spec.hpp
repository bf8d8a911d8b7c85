// A checked vehicle description, and the layout that is derived from it.
//
// The layout is in SI units and the chassis's frame. Nothing in it depends on the chassis's mass or
// on gravity, which may change, so each step scales it afresh.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "core/world.hpp"
#include "keel/vehicle_desc.hpp"
#include "support/checker.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

inline float valueOnCurve(std::span<const CurvePoint> curve, float x) {
  CurvePoint before;
  for (const CurvePoint& point : curve) {
    if (x < point.x) return before.y + (point.y - before.y) * (x - before.x) / (point.x - before.x);
    before = point;
  }
  return before.y;
}

struct SlipCurve {
  std::span<const CurvePoint> points{};  ///< Points into `VehicleSpec::desc`, or a default curve.
  CurvePoint peak{};
};

struct WheelSpec {
  static constexpr std::size_t kAlone = SIZE_MAX;

  Vec3 position{};
  float radius{}, halfWidth{}, travel{};

  /// The wheel's place ahead of the line that the vehicle turns about, and right of its middle.
  float ahead{}, aside{};

  /// Dotted with the offset of the centre of mass from `VehicleSpec::middle`, this gives the
  /// wheel's share of the weight beyond an equal one.
  Vec3 shareSlope{};

  float driveShare{};  ///< The shares of the driven wheels sum to 1.
  bool steered{}, handbraked{};
  std::size_t opposite{kAlone};  ///< The other wheel of its axle.
  std::size_t shaft{};           ///< The wheels of a track share one. Any other has its own.

  const Suspension* suspension{};
  const Tire* tire{};
  SlipCurve forwardGrip{}, sidewaysGrip{};
};

/// A differential, which ties the mean speed of one pair of shafts to that of another. A side with
/// one shaft names it twice.
struct Coupling {
  std::array<std::size_t, 2> first{}, second{};
  float lock{};
};

/// A spec points into itself, so it is never copied.
struct VehicleSpec {
  VehicleSpec() = default;
  explicit VehicleSpec(VehicleDesc authored) : desc(std::move(authored)) {}
  VehicleSpec(const VehicleSpec&) = delete;
  VehicleSpec& operator=(const VehicleSpec&) = delete;
  ~VehicleSpec() = default;

  VehicleDesc desc{};  ///< As authored, with `forward` and `up` filled in, and no input.

  Vec3 forward{}, up{}, right{};  ///< Unit vectors at right angles.
  Vec3 middle{};                  ///< The mean of the wheels' positions.
  Vector<WheelSpec> wheels{};
  std::size_t shafts{};
  Vector<Coupling> couplings{};  ///< There are fewer than there are wheels.

  float wheelbase{};  ///< The greatest `ahead` of a steered wheel, or 0 if none steers.
  float trackWidth{};
  float reach{};  ///< No wheel can touch anything further from the chassis's origin.
  bool balances{};

  std::span<const CurvePoint> torqueCurve{};
  std::span<const float> ratios{};
  float finalDrive{};
  float driveRadius{};  ///< The mean radius of the driven wheels, or 0 if none is driven.
};

/// Checks all but the chassis. Returns false after refusing through `check`.
bool checkVehicle(const World& world, const VehicleDesc& desc, Checker& check);
bool checkInput(const World& world, const VehicleSpec& spec, const VehicleInput& input,
                Checker& check);

/// Returns the spec of a description, or null after refusing through `check`. `up` is the world's.
std::shared_ptr<const VehicleSpec> makeVehicleSpec(const World& world, Vec3 up,
                                                   const VehicleDesc& desc, Checker& check);

}  // namespace keel::detail
