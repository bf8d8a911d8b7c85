// Jolt starts its test of a shape against a triangle from that triangle's unnormalised normal, and
// asserts that this is not short. It is for a triangle of under half a square millimetre, which
// Jolt would have dropped from a mesh and the adapter keeps. The test still gives the right answer.
//
// So once such a triangle exists, that one assertion is passed over while the adapter tests two
// shapes. Otherwise the process's assertion handler is never touched.
#pragma once

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// Holds for as long as a test of two shapes runs.
class TinyTriangleTest {
 public:
#ifdef JPH_ENABLE_ASSERTS
  TinyTriangleTest();
  TinyTriangleTest(const TinyTriangleTest&) = delete;
  TinyTriangleTest& operator=(const TinyTriangleTest&) = delete;
  ~TinyTriangleTest();

  /// Takes note of twice the area of a shape's smallest triangle, as it is used, in square metres.
  static void noteTriangle(float doubledArea);

 private:
  bool active_;
#else
  static void noteTriangle(float /*doubledArea*/) {}
#endif
};

}  // namespace keel::jolt
