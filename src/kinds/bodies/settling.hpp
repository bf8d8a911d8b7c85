// How the bodies that are slow enough to sleep are stored.
#pragma once

#include "core/loading.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

KEEL_TABLE(Chatter, KEEL_ROW(shift, .range = within(1)),
           KEEL_ROW(turn, .range = within(kPi), .form = VectorForm::Angular),
           KEEL_ROW(path, .range = nonNegative(kFinite)),
           KEEL_ROW(farthest, .range = nonNegative(kFinite)),
           KEEL_ROW(seconds, .range = nonNegative(kFinite)), KEEL_ROW(found));

template <>
struct Schema<SettlingBody> {
  static constexpr const char* kSubject = "the settling of";
  KEEL_ROWS(SettlingBody, KEEL_ROW(id, .required = true), KEEL_ROW(shift, .range = within(1)),
            KEEL_ROW(turn, .range = within(kPi), .form = VectorForm::Angular),
            KEEL_ROW(speed, .range = nonNegative(kFinite)),
            KEEL_ROW(steadySeconds, .range = nonNegative(kFinite)),
            KEEL_ROW(restSeconds, .range = nonNegative(kFinite)), KEEL_ROW(chatter));
};

/// What bears the wheels of the vehicles that are on a dynamic body, in this step.
struct WheelBearers {
  Vector<BodyId> bodies;
};

inline const Vector<SettlingBody>& settlingBodies(const State& state) {
  return state.otherKinds.get<Settling>().bodies;
}

}  // namespace keel::detail
