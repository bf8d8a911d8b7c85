#include "jolt/bodies/tiny_triangles.hpp"

#ifdef JPH_ENABLE_ASSERTS

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfloat>
#include <mutex>
#include <string_view>
#include <utility>

namespace keel::jolt {
namespace {

std::atomic<bool> anyTinyTriangle;  // Until there is one, no compound is searched.

std::mutex handlerMutex;
std::atomic<JPH::AssertFailedFunction> hostHandler;
int testsInProcess = 0;
thread_local int testsOnThread = 0;

bool passOverShortNormal(const char* expression, const char* message, const char* file,
                         JPH::uint line) {
  if (testsOnThread > 0 && std::string_view(expression) == "!ioV.IsNearZero()") return false;
  return hostHandler.load()(expression, message, file, line);
}

bool hasTinyTriangle(const JPH::Shape& shape, JPH::Vec3Arg scale) {
  if (shape.GetType() == JPH::EShapeType::Compound) {
    return std::ranges::any_of(
        static_cast<const JPH::CompoundShape&>(shape).GetSubShapes(),
        [&](const auto& part) { return hasTinyTriangle(*part.mShape, scale); });
  }
  if (shape.GetType() == JPH::EShapeType::Decorated) {
    const bool scales = shape.GetSubType() == JPH::EShapeSubType::Scaled;
    return hasTinyTriangle(
        *static_cast<const JPH::DecoratedShape&>(shape).GetInnerShape(),
        scales ? scale * static_cast<const JPH::ScaledShape&>(shape).GetScale() : scale);
  }
  constexpr double kSafe = 1e-5;  // ten times Jolt's bound, for the rounding of a long sliver
  const double least = scale.Abs().ReduceMin();
  return shape.GetUserData() != 0 &&
         std::bit_cast<double>(shape.GetUserData()) * least * least < kSafe;
}

}  // namespace

void TinyTriangleTest::mark(const JPH::Shape& shape, float doubledArea) {
  const double kept = std::max(double{doubledArea}, DBL_MIN);  // 0 stands for no triangles
  const_cast<JPH::Shape&>(shape).SetUserData(std::bit_cast<JPH::uint64>(kept));
}

void TinyTriangleTest::note(const JPH::Shape& shape) {
  if (hasTinyTriangle(shape, JPH::Vec3::sOne())) anyTinyTriangle = true;
}

TinyTriangleTest::TinyTriangleTest(const JPH::Shape& a, const JPH::Shape& b, JPH::Vec3Arg scaleOfB)
    : active_(anyTinyTriangle &&
              (hasTinyTriangle(a, JPH::Vec3::sOne()) || hasTinyTriangle(b, scaleOfB))) {
  if (!active_) return;
  ++testsOnThread;
  const std::lock_guard lock(handlerMutex);
  if (testsInProcess++ > 0) return;
  hostHandler = JPH::AssertFailed;
  JPH::AssertFailed = passOverShortNormal;
}

TinyTriangleTest::~TinyTriangleTest() {
  if (!active_) return;
  --testsOnThread;
  const std::lock_guard lock(handlerMutex);
  if (--testsInProcess == 0 && JPH::AssertFailed == passOverShortNormal)
    JPH::AssertFailed = hostHandler;
}

}  // namespace keel::jolt

#endif
