// Checks of a call's input, worded as the core's are.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "keel/result.hpp"
#include "math/bounds.hpp"

namespace keel::nav::detail {

inline constexpr float kLargest = std::numeric_limits<float>::max();

/// Keeps the first failure. Each check returns whether it passed.
class Checks {
 public:
  explicit Checks(const char* call) : call_(call) {}

  const Error& error() const { return error_; }

  bool invalid(std::string_view text) {
    error_ = {ErrorCode::InvalidArgument, fmt::format("{}: {}", call_, text)};
    return false;
  }

  bool number(const char* field, std::optional<float> value, float low, float high = kLargest) {
    if (!value || (*value >= low && *value <= high)) return true;
    if (!std::isfinite(*value)) {
      return invalid(fmt::format("{} is {}; it must be finite", field, *value));
    }
    return invalid(fmt::format("{} is {}; it must be at {} {:g}", field, *value,
                               *value < low ? "least" : "most", *value < low ? low : high));
  }

  bool point(const char* field, Vec3 v) {
    return keel::detail::isFinite(v) ||
           invalid(fmt::format("{} is ({}, {}, {}); it must be finite", field, v.x, v.y, v.z));
  }

 private:
  const char* call_;
  Error error_;
};

}  // namespace keel::nav::detail
