// Bodies, and what waits for them, as a snapshot stores them.
#pragma once

#include <string>

#include "core/loading.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/bodies/settling.hpp"
#include "schema/change_rules.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

inline constexpr Range kSavedSpeed = within(kMaxSimulatedSpeed);
inline constexpr Range kSavedPush = within(1e34F);

KEEL_TABLE(MassProperties, KEEL_ROW(mass, .range = Range{limits::kMinMass, limits::kMaxMass}),
           KEEL_ROW(center, .range = within(4 * limits::kMaxSize)), KEEL_ROW(moments),
           KEEL_ROW(axes));

struct SavedBody {
  BodyId id{};
  std::string name{};
  Vec3 position{};  ///< `position` and `linearVelocity` are in game units.
  Quat rotation{};
  Vec3 linearVelocity{}, angularVelocity{};
  Vec3 siPosition{}, siLinearVelocity{};
  bool sleeping{}, reportedSleeping{};
  BodySettings settings{};
  MassProperties massProperties{};
  Vector<BodyId> ignoredBodies{};
  std::uint64_t userData{};
};
KEEL_TABLE(SavedBody, KEEL_ROW(id, .required = true), KEEL_ROW(name, .label = true),
           KEEL_ROW(position), KEEL_ROW(rotation),
           KEEL_ROW(linearVelocity, .unit = Unit::Length, .range = kSavedSpeed),
           KEEL_ROW(angularVelocity, .range = kSavedSpeed, .form = VectorForm::Angular),
           KEEL_ROW(siPosition, .range = kSavedPosition, .hidden = true),
           KEEL_ROW(siLinearVelocity, .range = kSavedSpeed, .hidden = true), KEEL_ROW(sleeping),
           KEEL_ROW(reportedSleeping, .hidden = true),
           KEEL_ROW(settings, .flat = true, .checkedApart = true),
           KEEL_ROW(massProperties, .checkedApart = true, .hidden = true), KEEL_ROW(ignoredBodies),
           KEEL_ROW(userData, .label = true));

template <>
struct Residual<SavedBody> {
  static void apply(SavedBody& body, float metersPerLength) {
    body.position = exclusiveOr(body.position, body.siPosition / metersPerLength);
    body.linearVelocity = exclusiveOr(body.linearVelocity, body.siLinearVelocity / metersPerLength);
  }
};

template <>
struct Schema<Command> {
  static constexpr const char* kSubject = "the command waiting for";
  KEEL_ROWS(Command, KEEL_ROW(id, .required = true), KEEL_ROW(force, .range = kSavedPush),
            KEEL_ROW(torque, .range = kSavedPush, .form = VectorForm::Angular),
            KEEL_ROW(impulse, .range = kSavedPush),
            KEEL_ROW(angularImpulse, .range = kSavedPush, .form = VectorForm::Angular),
            KEEL_ROW(target, .unit = Unit::Length, .range = kCoordinate), KEEL_ROW(sleep),
            KEEL_ROW(writeMass), KEEL_ROW(writeDamping), KEEL_ROW(writeGravity),
            KEEL_ROW(writeCcd));
};
KEEL_ENUM(SleepCommand, "Keep", "WakeIfAsleep", "Wake", "Sleep");

/// What an `ActiveBody` holds that cannot be derived from its record.
struct SavedActivity {
  BodyId id{};
  float turned{};
  bool mustPublish{}, teleported{};
};
KEEL_TABLE(SavedActivity, KEEL_ROW(id, .required = true),
           KEEL_ROW(turned, .range = nonNegative(kFinite)), KEEL_ROW(mustPublish),
           KEEL_ROW(teleported));

/// Each list is in the order that `State` has it.
struct SavedActivities {
  Vector<Command> commands{};
  Vector<SavedActivity> active{};
  Vector<BodyId> fallen{};
  Vector<SettlingBody> settling{};
};
KEEL_TABLE(SavedActivities, KEEL_ROW(commands), KEEL_ROW(active), KEEL_ROW(fallen),
           KEEL_ROW(settling, .since = 2));

}  // namespace keel::detail
