#include "kinds/list.hpp"

namespace keel::detail {

constinit const BodyHooks kBodyHooks{
    .bodyChanged =
        [](World& world, Checker& check, BodyId body, BodyChange change) {
          AllKinds::forEach([&](auto kind) { kind.bodyChanged(world, check, body, change); });
        },
    .allowsEdit =
        [](const State& state, const BodyRecord& body, const BodyEdit& edit, Checker& check) {
          return AllKinds::all(
              [&](auto kind) { return kind.allowsEdit(state, body, edit, check); });
        },
    .isAttachedByMass =
        [](const State& state, const BodyRecord& body, const MassProperties& old) {
          return !AllKinds::all(
              [&](auto kind) { return !kind.isAttachedByMass(state, body, old); });
        },
    .adjustSteppedPose =
        [](const State& state, BodyId body, Pose& pose) {
          AllKinds::forEach([&](auto kind) { kind.adjustSteppedPose(state, body, pose); });
        },
    .wakeWhatRestsOn =
        [](World& world, const ColliderRecord& collider) {
          AllKinds::forEach([&](auto kind) { kind.wakeWhatRestsOn(world, collider); });
        },
};

}  // namespace keel::detail
