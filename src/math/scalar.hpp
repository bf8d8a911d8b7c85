// Arithmetic on single numbers, where the standard library's differs between platforms.
#pragma once

namespace keel::detail {

/// Interpolates linearly. Returns exactly `from` at 0 and exactly `to` at 1, and for equal ends.
inline float blend(float from, float to, float alpha) {
  if (alpha == 1) return to;
  return static_cast<float>(from + (double{to} - from) * alpha);
}

}  // namespace keel::detail
