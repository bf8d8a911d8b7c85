// The writes that a game can make to bodies.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/operation.hpp"
#include "schema/tables/bodies.hpp"

namespace keel::detail {

BodyId addBody(World& world, Checker& check, const BodyDesc& desc);
std::size_t removeBodies(World& world, Checker& check, std::span<const BodyId> ids);
void updateBody(World& world, Checker& check, BodyId id, const BodyDesc& desc);
void updateWholeBody(World& world, Checker& check, BodyId id, const BodyDesc& desc);

using AddBody = Add<5, addBody, BodyDesc>;
using RemoveBodies = Remove<7, removeBodies, std::span<const BodyId>>;
using UpdateBody = Update<12, updateBody, BodyId, BodyDesc>;
using UpdateWholeBody = Update<41, updateWholeBody, BodyId, BodyDesc>;

struct AddBodies {
  std::span<const BodyDesc> descs{};
  std::vector<BodyId> run(World& world, Checker& check) const;
};
KEEL_OPERATION(6, AddBodies, KEEL_ROW(descs));

template <>
inline constexpr bool kOnlyAdds<AddBody> = true;
template <>
inline constexpr bool kOnlyAdds<AddBodies> = true;

struct ConfigureBody {
  BodyId id{};
  BodySettings settings{};
  Wake wake{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(13, ConfigureBody, KEEL_ROW(id), KEEL_ROW(settings), KEEL_ROW(wake));

struct SetControlMode {
  BodyId id{};
  BodyType type{};
  ControlModeOptions options{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(14, SetControlMode, KEEL_ROW(id), KEEL_ROW(type), KEEL_ROW(options));

struct IgnoreBody {
  BodyId id{}, other{};
  bool ignored{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(15, IgnoreBody, KEEL_ROW(id), KEEL_ROW(other), KEEL_ROW(ignored));

struct Teleport {
  BodyId id{};
  Vec3 position{};
  std::optional<Quat> rotation{};
  Wake wake{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(16, Teleport, KEEL_ROW(id), KEEL_ROW(position), KEEL_ROW(rotation), KEEL_ROW(wake));

struct SetVelocity {
  BodyId id{};
  std::optional<Vec3> linear{}, angular{};
  Wake wake{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(17, SetVelocity, KEEL_ROW(id), KEEL_ROW(linear), KEEL_ROW(angular), KEEL_ROW(wake));

enum class Push { Force, Impulse, Torque, AngularImpulse };

struct PushBody {
  BodyId id{};
  Push kind{};
  Vec3 amount{};
  std::optional<Vec3> point{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(18, PushBody, KEEL_ROW(id), KEEL_ROW(kind), KEEL_ROW(amount), KEEL_ROW(point));

struct CommandSleep {
  BodyId id{};
  bool asleep{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(19, CommandSleep, KEEL_ROW(id), KEEL_ROW(asleep));

struct SetKinematicTarget {
  BodyId id{};
  Pose target{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(20, SetKinematicTarget, KEEL_ROW(id), KEEL_ROW(target));

}  // namespace keel::detail
