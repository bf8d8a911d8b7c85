#include "support/checker.hpp"

#include <algorithm>
#include <limits>

namespace keel::detail {
namespace {

// What counts as rounding noise off the plane: this share of the part that is on it, or this much
// in SI units, whichever is more.
constexpr float kPlaneNoise = 1e-4F;

// Lets through a quaternion that was typed with two or three digits.
constexpr float kUnitTolerance = 0.01F;

bool isNoise(float off, float on, float toSi) {
  return off * toSi <= kPlaneNoise * std::max(1.0F, on * toSi);
}

std::string rule(float value, Range range, float toSi) {
  if (!std::isfinite(value)) return "finite";
  if (value * toSi > range.high) return fmt::format("at most {:g}", range.high / toSi);
  if (range.low > 0 && value <= 0) return "above 0";
  return fmt::format("{} {:g}", range.aboveLow ? "above" : "at least", range.low / toSi);
}

}  // namespace

std::string show(Vec3 v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); }

std::string show(Quat q) { return fmt::format("({}, {}, {}, {})", q.x, q.y, q.z, q.w); }

std::string Checker::locate(Field field) const {
  std::string path;
  const auto append = [&path](Field part) {
    if (!path.empty() && *part.name != '\0') path += '.';
    path += part.name;
    if (part.index != Field::kNoIndex) path += fmt::format("[{}]", part.index);
  };
  for (std::size_t level = 0; level < depth_; ++level) append(path_[level]);
  append(field);
  return path;
}

std::string Checker::say(Field field, std::string_view text) const {
  const std::string path = locate(field);
  const std::string subject = subject_.empty() ? "" : fmt::format(" \"{}\"", subject_);
  const bool joins = path.empty() || text.starts_with('.');
  return fmt::format("{}{}: {}{}{}", call_, subject, path, joins ? "" : " ", text);
}

bool Checker::fail(ErrorCode code, Field field, fmt::string_view format, fmt::format_args args) {
  if (!error_) error_ = Error{code, say(field, fmt::vformat(format, args))};
  return false;
}

bool Checker::failNumber(Field field, const char* axis, float value, Range range, float toSi) {
  return invalid(field, "{}{}is {}; it must be {}", axis, *axis == '\0' ? "" : " ", value,
                 rule(value, range, toSi));
}

bool Checker::inPlane(Field field, Vec3 value, float toSi) {
  return isNoise(std::abs(value.z), std::max(std::abs(value.x), std::abs(value.y)), toSi) ||
         invalid(field, ".z is {}; it must be 0 in a 2D world", value.z);
}

bool Checker::alongZ(Field field, Vec3 value, float toSi) {
  return isNoise(std::max(std::abs(value.x), std::abs(value.y)), std::abs(value.z), toSi) ||
         invalid(field, "is {}; it must be along Z in a 2D world", show(value));
}

bool Checker::nonZero(Field field, Vec3 value) {
  return axes(field, value, within(std::numeric_limits<float>::max())) &&
         (value != Vec3{} || invalid(field, "is {}; it must not be zero", show(value)));
}

bool Checker::spinAxis(Field field, Vec3 value) {
  return nonZero(field, value) && (!planar() || alongZ(field, value, 1 / length(value)));
}

bool Checker::direction(Field field, Vec3 value) {
  if (!nonZero(field, value)) return false;
  return !planar() || std::abs(normalized(value).z) <= kPlaneNoise ||
         invalid(field, ".z is {}; it must be 0 in a 2D world", value.z);
}

bool Checker::rotation(Field field, Quat value) {
  const float size =
      std::sqrt(value.x * value.x + value.y * value.y + value.z * value.z + value.w * value.w);
  if (std::isnan(size)) return invalid(field, "is {}; it must be finite", show(value));
  if (std::abs(size - 1) > kUnitTolerance) {
    return invalid(field, "is {}, of length {}; it must be a unit quaternion", show(value), size);
  }
  return !planar() || std::max(std::abs(value.x), std::abs(value.y)) <= kPlaneNoise ||
         invalid(field, "is {}; it must turn about Z in a 2D world", show(value));
}

bool Checker::pose(Field field, const Pose& value, float magnitude, float toSi) {
  const Scope scope(*this, field);
  return linear("position", value.position, magnitude, toSi) &&
         rotation("rotation", value.rotation);
}

}  // namespace keel::detail
