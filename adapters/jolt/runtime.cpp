#include "jolt/runtime.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "jolt/bodies/exact_field.hpp"
#include "jolt/common/solver.hpp"
#include "jolt/internals/layout_probe.hpp"
#include "keel/solver/memory.hpp"

namespace keel::jolt {
namespace {

// Jolt does not name its default.
const JPH::TraceFunction kTraceAtStart = JPH::Trace;

// Jolt traces its reason just before it aborts, and by default to nowhere.
void traceToStandardError(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::fputs("Jolt: ", stderr);
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
  va_end(arguments);
}

// Jolt frees its factory and its default material only as the process ends, when the game's
// allocator may be gone. So what is allocated while this thread sets Jolt up belongs to the
// process.
thread_local MemoryOwner blockOwner = MemoryOwner::Solver;

#ifndef JPH_DISABLE_CUSTOM_ALLOCATOR
void* allocateAligned(std::size_t bytes, std::size_t alignment) {
  return allocateBlock(bytes, alignment, blockOwner);
}

void* allocatePlain(std::size_t bytes) {
  return allocateAligned(bytes, JPH_DEFAULT_ALLOCATE_ALIGNMENT);
}

void* reallocate(void* block, std::size_t oldBytes, std::size_t newBytes) {
  void* moved = allocatePlain(newBytes);
  if (block != nullptr) std::memcpy(moved, block, std::min(oldBytes, newBytes));
  freeBlock(block);
  return moved;
}

void allocateThroughKeel() {
  JPH::Allocate = allocatePlain;
  JPH::Reallocate = reallocate;
  JPH::AlignedAllocate = allocateAligned;
  JPH::Free = JPH::AlignedFree = freeBlock;
}
#endif

}  // namespace

Result<> prepareRuntime() {
  if (!JPH::VerifyJoltVersionID()) {
    return Error{ErrorCode::Incompatible,
                 "the Jolt library has another version or other build options than the headers "
                 "that keel::jolt was compiled with"};
  }

  static std::mutex mutex;
  const std::lock_guard lock(mutex);
#ifndef JPH_DISABLE_CUSTOM_ALLOCATOR
  if (JPH::Allocate == nullptr) {
    JPH::RegisterDefaultAllocator();
    if (hasAllocator()) allocateThroughKeel();
    if (JPH::Trace == kTraceAtStart) JPH::Trace = traceToStandardError;
  }
#endif
  blockOwner = MemoryOwner::Process;
  if (JPH::Factory::sInstance == nullptr) JPH::Factory::sInstance = new JPH::Factory;

  // The default material is the one visible sign that the types are registered. Registering them
  // again would undo any collision functions that the host has put in place of Jolt's.
  if (JPH::PhysicsMaterial::sDefault == nullptr) JPH::RegisterTypes();

  static std::once_flag registered;
  std::call_once(registered, registerExactField);
  blockOwner = MemoryOwner::Solver;

  static const Result<> layout = checkSavedLayouts();
  return layout;
}

}  // namespace keel::jolt
