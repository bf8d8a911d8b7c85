// The script format: its structs and their field tables, which the reader and the JSON Schema walk.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "modules/io/keys.hpp"
#include "schema/tables/vehicles.hpp"

namespace keel::io::detail::script {

/// What an object must be for its name to stand in some place.
enum class Role { Body, DynamicBody, Solid, Sensor, Character, Vehicle, Joint };

/// An object that the file gives by name.
template <Role Is>
struct Named {
  std::conditional_t<Is == Role::Joint, JointId, BodyId> id{};
  std::string name{};
};

using AnyBody = Named<Role::Body>;
using AnyJoint = Named<Role::Joint>;

struct Cue {
  int step{};
  std::size_t line{};
};

struct WalkAction {
  Cue cue{};
  Named<Role::Character> character{};
  Vec3 velocity{};
  bool dropThroughOneWay{};
};

struct JumpAction {
  Cue cue{};
  Named<Role::Character> character{};
  float speed{};
};

struct DriveAction {
  Cue cue{};
  Named<Role::Vehicle> vehicle{};
  VehicleInput input{};
};

struct ImpulseAction {
  Cue cue{};
  Named<Role::DynamicBody> body{};
  Vec3 impulse{}, angularImpulse{};
  std::optional<Vec3> point{};
};

struct MotorAction {
  Cue cue{};
  AnyJoint joint{};
  std::optional<float> targetVelocity{}, targetPosition{}, maxEffort{};
};

struct TurnAction {
  Cue cue{};
  AnyJoint joint{};
  Quat targetRotation{};
};

struct TargetAction {
  Cue cue{};
  AnyJoint joint{};
  Vec3 point{};
};

using Action = std::variant<WalkAction, JumpAction, DriveAction, ImpulseAction, MotorAction,
                            TurnAction, TargetAction>;

enum class When { Sometime, Always, Never };

/// What every expectation has. Once it is read, `at` has been copied to `from` and `by`.
struct Claim {
  std::string name{};
  When when{};
  std::optional<int> from{}, by{}, at{};
  std::size_t line{};
};

struct Between {
  float min{-kInfinity}, max{kInfinity};
};

struct InBoxCheck {
  Claim claim{};
  AnyBody body{};
  Vec3 min{}, max{};
};

struct SpeedCheck {
  Claim claim{};
  AnyBody body{};
  Between between{};
};

struct JointPositionCheck {
  Claim claim{};
  AnyJoint joint{};
  Between between{};
};

struct AsleepCheck {
  Claim claim{};
  std::optional<Named<Role::DynamicBody>> body{};
};

struct GroundedCheck {
  Claim claim{};
  Named<Role::Character> character{};
  std::optional<AnyBody> on{};
};

struct EntersCheck {
  Claim claim{};
  Named<Role::Sensor> sensor{};
  std::optional<AnyBody> body{};
};

struct HitsCheck {
  Claim claim{};
  Named<Role::Solid> body{};
  std::optional<Named<Role::Solid>> other{};
};

struct BreaksCheck {
  Claim claim{};
  std::optional<AnyJoint> joint{};
};

struct FallsCheck {
  Claim claim{};
  std::optional<AnyBody> body{};
};

template <class T>
concept EventCheck = OneOf<T, EntersCheck, HitsCheck, BreaksCheck, FallsCheck>;

using Expectation = std::variant<InBoxCheck, SpeedCheck, JointPositionCheck, AsleepCheck,
                                 GroundedCheck, EntersCheck, HitsCheck, BreaksCheck, FallsCheck>;

struct ScriptFile {
  std::string schema{};  ///< The JSON Schema's address, for editors.
  std::uint64_t version{};
  std::optional<int> steps{};
  std::vector<Action> actions{};
  std::vector<Expectation> expect{};
};

inline const Cue& cueOf(const Action& action) {
  return std::visit([](const auto& each) -> const Cue& { return each.cue; }, action);
}

inline const Claim& claimOf(const Expectation& expectation) {
  return std::visit([](const auto& each) -> const Claim& { return each.claim; }, expectation);
}

}  // namespace keel::io::detail::script

namespace keel::detail {

namespace script = io::detail::script;

inline constexpr Range kStepNumber{1, 2e9F};

KEEL_TABLE(script::Cue, KEEL_ROW(step, .range = nonNegative(kStepNumber.high)));
KEEL_TABLE(script::WalkAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(character, .required = true),
           KEEL_ROW(velocity, .required = true), KEEL_ROW(dropThroughOneWay));
KEEL_TABLE(script::JumpAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(character, .required = true),
           KEEL_ROW(speed, .required = true, .range = nonNegative(kInfinity)));
KEEL_TABLE(script::DriveAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(vehicle, .required = true),
           KEEL_ROW(input, .flat = true));
KEEL_TABLE(script::ImpulseAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(body, .required = true),
           KEEL_ROW(impulse), KEEL_ROW(point),
           KEEL_ROW(angularImpulse, .form = VectorForm::Angular));
KEEL_TABLE(script::MotorAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(joint, .required = true),
           KEEL_ROW(targetVelocity), KEEL_ROW(targetPosition),
           KEEL_ROW(maxEffort, .range = kCap, .unbounded = kInfinity));
KEEL_TABLE(script::TurnAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(joint, .required = true),
           KEEL_ROW(targetRotation, .required = true));
KEEL_TABLE(script::TargetAction, KEEL_ROW(cue, .flat = true), KEEL_ROW(joint, .required = true),
           KEEL_ROW(point, .required = true));

KEEL_ENUM(script::When, "Sometime", "Always", "Never");
KEEL_TABLE(script::Claim, KEEL_ROW(name), KEEL_ROW(when),
           KEEL_ROW(from, .range = nonNegative(kStepNumber.high)),
           KEEL_ROW(by, .range = kStepNumber), KEEL_ROW(at, .range = kStepNumber));
KEEL_TABLE(script::Between, KEEL_ROW(min), KEEL_ROW(max));
KEEL_TABLE(script::InBoxCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(body, .required = true),
           KEEL_ROW(min, .required = true), KEEL_ROW(max, .required = true));
KEEL_TABLE(script::SpeedCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(body, .required = true),
           KEEL_ROW(between, .flat = true));
KEEL_TABLE(script::JointPositionCheck, KEEL_ROW(claim, .flat = true),
           KEEL_ROW(joint, .required = true), KEEL_ROW(between, .flat = true));
KEEL_TABLE(script::AsleepCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(body));
KEEL_TABLE(script::GroundedCheck, KEEL_ROW(claim, .flat = true),
           KEEL_ROW(character, .required = true), KEEL_ROW(on));
KEEL_TABLE(script::EntersCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(sensor, .required = true),
           KEEL_ROW(body));
KEEL_TABLE(script::HitsCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(body, .required = true),
           KEEL_ROW(other));
KEEL_TABLE(script::BreaksCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(joint));
KEEL_TABLE(script::FallsCheck, KEEL_ROW(claim, .flat = true), KEEL_ROW(body));

KEEL_TABLE(script::ScriptFile, Row(&Self::schema, {.key = "$schema"}), KEEL_ROW(version),
           KEEL_ROW(steps, .range = kStepNumber), KEEL_ROW(actions), KEEL_ROW(expect));

template <class Variant>
struct TypesOfVariant;

template <class... Held>
struct TypesOfVariant<std::variant<Held...>> {
  using Types = std::tuple<Held...>;
};

template <>
struct Alternatives<script::Action> : TypesOfVariant<script::Action> {
  static constexpr std::string_view kSuffix = "Action";
};

template <>
struct Alternatives<script::Expectation> : TypesOfVariant<script::Expectation> {
  static constexpr std::string_view kSuffix = "Check";
};

}  // namespace keel::detail
