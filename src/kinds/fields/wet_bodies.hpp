// Which bodies are in which water, as the last step left them.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "core/kind.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

struct WetBody {
  std::pair<BodyId, FieldId> key() const { return {body, water}; }

  BodyId body{};  ///< It may have been removed since, as may the field.
  FieldId water{};
  std::uint64_t userData{};  ///< That of a body that has been removed.
};
KEEL_TABLE(WetBody, KEEL_ROW(body, .required = true), KEEL_ROW(water, .required = true),
           KEEL_ROW(userData, .label = true));

struct WetBodies {
  std::span<WetBody> of(BodyId body) {
    const auto first = std::ranges::lower_bound(wetBodies, body, {}, &WetBody::body);
    return {first, std::ranges::upper_bound(wetBodies, body, {}, &WetBody::body)};
  }

  Vector<WetBody> wetBodies{};  ///< In ascending `key`.
};
KEEL_TABLE(WetBodies, KEEL_ROW(wetBodies, .since = 2));

inline const Vector<WetBody>& wetBodiesOf(const State& state) {
  return state.otherKinds.get<WetBodies>().wetBodies;
}

/// Wakes the sleepers whose water has been edited, or is gone.
void wakeStirredBodies(World& world);

/// Brings the list up to date once a step has moved the bodies, and emits the events.
void collectWaterEvents(World& world);

}  // namespace keel::detail
