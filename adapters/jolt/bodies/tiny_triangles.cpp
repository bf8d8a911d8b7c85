#include "jolt/bodies/tiny_triangles.hpp"

#ifdef JPH_ENABLE_ASSERTS

#include <atomic>
#include <mutex>
#include <string_view>
#include <utility>

namespace keel::jolt {
namespace {

std::atomic<bool> anyTinyTriangle;

std::mutex handlerMutex;
std::atomic<JPH::AssertFailedFunction> hostHandler;
int testsInProcess = 0;
thread_local int testsOnThread = 0;

bool passOverShortNormal(const char* expression, const char* message, const char* file,
                         JPH::uint line) {
  if (testsOnThread > 0 && std::string_view(expression) == "!ioV.IsNearZero()") return false;
  return hostHandler.load()(expression, message, file, line);
}

}  // namespace

void TinyTriangleTest::noteTriangle(float doubledArea) {
  constexpr float kSafe = 1e-5F;  // ten times Jolt's bound, for the rounding of a long sliver
  if (doubledArea < kSafe) anyTinyTriangle = true;
}

TinyTriangleTest::TinyTriangleTest() : active_(anyTinyTriangle) {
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
