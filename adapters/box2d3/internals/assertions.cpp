#include "box2d3/internals/assertions.hpp"

#include <box2d/base.h>

#include <cstdio>
#include <mutex>
#include <string_view>

#ifdef KEEL_BOX2D_STATIC
extern "C" b2AssertFcn* b2AssertHandler;  // Box2D has no getter, and a shared one hides this.
#endif

namespace keel::box2d3 {
namespace {

thread_local int tolerances = 0;

int reportAndStop(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "Box2D: %s:%d: %s\n", file, line, condition);
  return 1;
}

b2AssertFcn* nextHandler = reportAndStop;

bool isAboutRange(std::string_view condition) {
  for (const char* word : {"B2_HUGE", "b2IsValid", "b2IsNormalized"}) {
    if (condition.find(word) != std::string_view::npos) return true;
  }
  return false;
}

int filterAssertion(const char* condition, const char* file, int line) {
  return tolerances > 0 && isAboutRange(condition) ? 0 : nextHandler(condition, file, line);
}

}  // namespace

void filterAssertionsOnce() {
  static std::once_flag once;
  std::call_once(once, [] {
#ifdef KEEL_BOX2D_STATIC
    nextHandler = b2AssertHandler;
#endif
    b2SetAssertFcn(filterAssertion);
  });
}

Tolerance::Tolerance() { ++tolerances; }
Tolerance::~Tolerance() { --tolerances; }

}  // namespace keel::box2d3
