// Jolt starts its test of a shape against a triangle from that triangle's unnormalised normal, and
// asserts that this is not short. It is for a triangle of under half a square millimetre, which
// Jolt would have dropped from a mesh and the adapter keeps. The test still gives the right answer.
//
// So that one assertion is passed over while the adapter tests a shape that has such a triangle.
// Otherwise the process's assertion handler is never touched.
#pragma once

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// Holds for as long as a test of two shapes runs.
class TinyTriangleTest {
 public:
#ifdef JPH_ENABLE_ASSERTS
  TinyTriangleTest(const JPH::Shape& a, const JPH::Shape& b,
                   JPH::Vec3Arg scaleOfB = JPH::Vec3::sOne());
  TinyTriangleTest(const TinyTriangleTest&) = delete;
  TinyTriangleTest& operator=(const TinyTriangleTest&) = delete;
  ~TinyTriangleTest();

  /// Keeps twice the area of its smallest triangle with a shape that is not yet shared.
  static void mark(const JPH::Shape& shape, float doubledArea);

  /// Takes note of a shape that is about to be used.
  static void note(const JPH::Shape& shape);

 private:
  bool active_;
#else
  explicit TinyTriangleTest(const auto&... /*shapes*/) {}
  static void mark(const JPH::Shape& /*shape*/, float /*doubledArea*/) {}
  static void note(const JPH::Shape& /*shape*/) {}
#endif
};

}  // namespace keel::jolt
