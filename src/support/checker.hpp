// Checks the input of one call, and words its refusal:
//
//   addBody "crate": colliders[1].shape.radius is -0.5; it must be above 0
//
// A Checker keeps the first failure, and formats nothing until there is one. Every check returns
// whether it passed, so checks chain with &&.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "keel/limits.hpp"
#include "keel/math.hpp"
#include "keel/options.hpp"
#include "keel/result.hpp"
#include "support/range.hpp"

namespace keel::detail {

/// One part of the path to a value: `radius`, or `points[3]`. An empty name adds nothing.
struct Field {
  static constexpr std::size_t kNoIndex = SIZE_MAX;

  Field() = default;
  Field(const char* text, std::size_t at = kNoIndex) : name(text), index(at) {}

  const char* name{""};
  std::size_t index{kNoIndex};
};

std::string show(Vec3 v);
std::string show(Quat q);

class Checker {
 public:
  explicit Checker(const char* call, Dimension dimension = Dimension::Three)
      : call_(call), dimension_(dimension) {}

  /// While a Scope exists, messages put `field` in front of the paths that they name.
  class Scope {
   public:
    Scope(Checker& checker, Field field) : checker_(checker) {
      checker_.path_.at(checker_.depth_++) = field;
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { --checker_.depth_; }

   private:
    Checker& checker_;
  };

  /// Says what the call is about. `name` must outlive the checks that follow.
  void about(std::string_view name, BodyId body = {}) {
    subject_ = name;
    body_ = body;
  }

  const char* call() const { return call_; }
  bool planar() const { return dimension_ == Dimension::Two; }
  BodyId body() const { return body_; }
  bool ok() const { return !error_; }
  const Error& error() const { return *error_; }

  /// Returns a sentence about this call: `call "subject": field text`.
  std::string say(Field field, std::string_view text) const;

  /// Fails with `field`, a space and the formatted text.
  template <class... Args>
  bool refuse(ErrorCode code, Field field, fmt::format_string<Args...> format, Args&&... args) {
    return fail(code, field, textOf(format), fmt::make_format_args(args...));
  }

  template <class... Args>
  bool invalid(Field field, fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorCode::InvalidArgument, field, textOf(format), fmt::make_format_args(args...));
  }

  /// Fails with an error that is already worded.
  bool refuseAs(Error error) {
    if (!error_) error_ = std::move(error);
    return false;
  }

  // `toSi` turns the value into the range's units. The message quotes both in the caller's.

  bool number(Field field, float value, Range range, float toSi = 1) {
    return holds(value * toSi, range) || failNumber(field, "", value, range, toSi);
  }

  bool number(Field field, std::optional<float> value, Range range, float toSi = 1) {
    return !value || number(field, *value, range, toSi);
  }

  /// Checks that each axis is within `range`, in 2D too.
  bool axes(Field field, Vec3 value, Range range, float toSi = 1) {
    return (holds(value.x * toSi, range) || failNumber(field, ".x", value.x, range, toSi)) &&
           (holds(value.y * toSi, range) || failNumber(field, ".y", value.y, range, toSi)) &&
           (holds(value.z * toSi, range) || failNumber(field, ".z", value.z, range, toSi));
  }

  /// Checks a point, direction, velocity or force. In 2D it must lie in the plane, give or take
  /// rounding.
  bool linear(Field field, Vec3 value, float magnitude, float toSi = 1) {
    return axes(field, value, within(magnitude), toSi) &&
           (!planar() || value.z == 0 || inPlane(field, value, toSi));
  }

  /// Checks an angular velocity, torque or axis. In 2D it must be along Z, give or take rounding.
  bool angular(Field field, Vec3 value, float magnitude, float toSi = 1) {
    return axes(field, value, within(magnitude), toSi) &&
           (!planar() || (value.x == 0 && value.y == 0) || alongZ(field, value, toSi));
  }

  /// Accepts any finite vector but zero, in 2D too.
  bool nonZero(Field field, Vec3 value);

  /// Accepts a vector of any length but zero, which in 2D must lie in the plane.
  bool direction(Field field, Vec3 value);

  /// Accepts a vector of any length but zero, which in 2D must be along Z.
  bool spinAxis(Field field, Vec3 value);

  /// Checks that a rotation is of nearly unit length, and in 2D about Z.
  bool rotation(Field field, Quat value);

  bool pose(Field field, const Pose& value, float magnitude, float toSi);

  /// Checks that the value is one of the enumerators up to `last`.
  template <class Enum>
  bool enumerator(Field field, Enum value, Enum last) {
    return (value >= Enum{} && value <= last) ||
           invalid(field, "is {}; it must be one of its enumerators", static_cast<int>(value));
  }

 private:
  // fmt 9 has only the conversion, which fmt 12 deprecates.
  static fmt::string_view textOf(const auto& format) {
    if constexpr (requires { format.get(); }) {
      return format.get();
    } else {
      return format;
    }
  }

  static bool holds(float value, Range range) {
    return (range.aboveLow ? value > range.low : value >= range.low) && value <= range.high;
  }

  bool fail(ErrorCode code, Field field, fmt::string_view format, fmt::format_args args);
  bool failNumber(Field field, const char* axis, float value, Range range, float toSi);
  bool inPlane(Field field, Vec3 value, float toSi);
  bool alongZ(Field field, Vec3 value, float toSi);
  std::string locate(Field field) const;

  const char* call_;
  Dimension dimension_;
  std::string_view subject_;
  BodyId body_;
  std::array<Field, 6> path_;
  std::size_t depth_{};
  std::optional<Error> error_;
};

}  // namespace keel::detail
