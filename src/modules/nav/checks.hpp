// Checks of a call's input, worded as the core's are.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "keel/result.hpp"
#include "keel/world.hpp"
#include "level_data.hpp"

namespace keel::nav::detail {

inline constexpr float kLargest = std::numeric_limits<float>::max();

inline std::string describe(Vec3 v) { return fmt::format("({:g}, {:g}, {:g})", v.x, v.y, v.z); }

/// Keeps the first failure. Each check returns whether it passed.
class Checks {
 public:
  explicit Checks(const char* call) : call_(call) {}

  const Error& error() const { return error_; }

  bool fail(ErrorCode code, std::string_view text) {
    error_ = {code, fmt::format("{}: {}", call_, text)};
    return false;
  }

  bool invalid(std::string_view text) { return fail(ErrorCode::InvalidArgument, text); }

  bool number(std::string_view field, std::optional<float> value, float low,
              float high = kLargest) {
    if (!value || (*value >= low && *value <= high)) return true;
    if (!std::isfinite(*value)) {
      return invalid(fmt::format("{} is {}; it must be finite", field, *value));
    }
    return invalid(fmt::format("{} is {}; it must be at {} {:g}", field, *value,
                               *value < low ? "least" : "most", *value < low ? low : high));
  }

  bool point(std::string_view field, Vec3 v) {
    return keel::detail::isFinite(v) ||
           invalid(fmt::format("{} is {}; it must be finite", field, describe(v)));
  }

  /// Takes over the failure of a step of the call, if it failed.
  template <class T>
  bool step(const Result<T>& result) {
    return result.ok() || fail(result.error().code, result.error().message);
  }

  bool world(const PhysicsWorld& given) {
    if (given.disposed()) return fail(ErrorCode::InvalidState, "the world is disposed");
    return given.options().dimension == Dimension::Three ||
           fail(ErrorCode::Unsupported, "the world is 2D; navigation needs a 3D one");
  }

  /// Checks also that the world is like the one that `settings` were made for.
  bool world(const PhysicsWorld& given, const Settings& settings) {
    if (!world(given)) return false;
    const WorldOptions& options = given.options();
    if (*options.up != settings.up) {
      return fail(ErrorCode::Incompatible,
                  fmt::format("the world's up is {}; it must be {}, as in the bake",
                              describe(*options.up), describe(settings.up)));
    }
    return options.units.metersPerLength == settings.units.metersPerLength ||
           fail(ErrorCode::Incompatible,
                fmt::format("the world's metersPerLength is {}; it must be {}, as in the bake",
                            options.units.metersPerLength, settings.units.metersPerLength));
  }

 private:
  const char* call_;
  Error error_;
};

}  // namespace keel::nav::detail
