// What the core remembers of the bodies that are slow enough to sleep, in SI units.
#pragma once

#include <vector>

#include "core/loading.hpp"

namespace keel::detail {

struct SettlingBody {
  BodyId id{};
  Vec3 shift{}, turn{};   ///< How it has moved since the core last kept it awake.
  float speed{};          ///< That of its farthest point, after the last step.
  float steadySeconds{};  ///< How long that speed has hardly fallen.
};

template <>
struct Schema<SettlingBody> {
  static constexpr const char* kSubject = "the settling of";
  KEEL_ROWS(SettlingBody, KEEL_ROW(id, .required = true), KEEL_ROW(shift, .range = within(1)),
            KEEL_ROW(turn, .range = within(kPi), .form = VectorForm::Angular),
            KEEL_ROW(speed, .range = nonNegative(kFinite)),
            KEEL_ROW(steadySeconds, .range = nonNegative(kFinite)));
};

struct Settling {
  std::vector<SettlingBody> bodies{};  ///< In ascending id. One may have been removed.
};

inline const std::vector<SettlingBody>& settlingBodies(const State& state) {
  return state.otherKinds.get<Settling>().bodies;
}

}  // namespace keel::detail
