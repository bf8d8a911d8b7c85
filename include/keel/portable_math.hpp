// Trigonometry that gives the same bits on every platform, which the C library's does not. Keel
// uses it throughout. A game that plays across platforms should use it for whatever it passes to a
// world.
//
// Each result is within one unit in the last place of the true one, for angles up to a million
// radians. Zeros, infinities and values out of range behave as in `<cmath>`, except that `errno` is
// never set. `std::sqrt` of a float is exact everywhere, and needs no counterpart.
#pragma once

// Box2D includes this header too, as C++11.
namespace keel {  // NOLINT(modernize-concat-nested-namespaces)
namespace portable {

float sin(float radians);
float cos(float radians);
float tan(float radians);

float asin(float sine);
float acos(float cosine);
float atan(float slope);

/// The angle of the point (x, y), from -π to π.
float atan2(float y, float x);

}  // namespace portable
}  // namespace keel
