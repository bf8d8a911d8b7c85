// The handle through which a game drives a vehicle, and reads it for drawing and sound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "keel/detail/handle.hpp"
#include "keel/events.hpp"
#include "keel/result.hpp"
#include "keel/vehicle_desc.hpp"

namespace keel {

/// What a wheel stands on, in world space.
struct WheelContact {
  Party ground{};
  Vec3 point{}, normal{};
  MaterialId material{};     ///< The material at `point`, or null if there is none.
  std::uint32_t triangle{};  ///< As `CastHit::triangle`.

  bool operator==(const WheelContact&) const = default;
};

/// A wheel as the last step left it, on the chassis as it is now.
struct WheelState {
  /// In world space. A wheel that is neither steered nor spun has the chassis's rotation.
  Pose pose{};

  /// The same in the chassis's frame, to put on an interpolated pose.
  Pose localPose{};

  std::optional<WheelContact> contact{};
  float load{};  ///< The force with which the ground bears the wheel.

  /// The speed of sliding over the speed of travel. `slip` is -1 for a locked wheel and above 0 for
  /// one that spins. `sideSlip` is above 0 for one that slides to the right.
  float slip{}, sideSlip{};

  float spin{};         ///< In radians a second, above 0 when it rolls forwards.
  float steering{};     ///< In radians, above 0 to the right.
  float compression{};  ///< How far the wheel is above its `WheelDesc::position`.

  bool operator==(const WheelState&) const = default;
};

/// A read-only handle to a vehicle, as a const world gives. Its id is that of its chassis. On a
/// stale one, a getter reports it and returns a neutral value.
class VehicleView : public detail::Handle<BodyId> {
 public:
  bool valid() const;

  /// Returns the description as authored, with `forward` and `up` filled in and the present input.
  VehicleDesc desc() const;

  VehicleInput input() const;

  float speed() const;  ///< Over the ground, and below 0 when it goes backwards.
  float rpm() const;
  int gear() const;  ///< As `VehicleInput::gear`.

  std::size_t wheelCount() const;

  /// An index past the last wheel is reported, and gives a neutral value.
  WheelState wheel(std::size_t index) const;
};

/// A handle to a vehicle. A vehicle is removed with its chassis, and rests while that is disabled
/// or not dynamic.
///
/// On a stale handle, a write fails with `StaleHandle`. A write that is refused changes nothing;
/// one that changes the vehicle wakes its chassis.
class Vehicle : public VehicleView {
 public:
  /// Sets the controls, from the next step on. It allocates nothing, so call it in every frame.
  Result<> setInput(const VehicleInput& input) const;

  /// Applies an edited `desc()`, all or nothing. The chassis cannot be changed.
  Result<> update(const VehicleDesc& desc) const;
};

}  // namespace keel
