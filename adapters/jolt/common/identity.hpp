// The name and the version under which the adapter's snapshots and cooked meshes are stored.
#pragma once

#include <string>

#include "jolt/common/solver.hpp"

namespace keel::jolt {

inline constexpr const char* kAdapterName = "jolt";

inline std::string versionOfJolt() {
  return std::to_string(JPH_VERSION_MAJOR) + '.' + std::to_string(JPH_VERSION_MINOR) + '.' +
         std::to_string(JPH_VERSION_PATCH);
}

}  // namespace keel::jolt
