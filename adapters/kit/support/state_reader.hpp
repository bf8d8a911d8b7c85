// Reading for `SolverStateAccess::checkState`, whose bytes may be damaged or forged.
#pragma once

#include <cmath>
#include <string>

#include "keel/math.hpp"
#include "keel/result.hpp"
#include "keel/solver/bytes.hpp"

namespace keel::kit {

/// Whether the value lies within plus or minus `bound`. A NaN does not.
inline bool isWithin(float value, float bound) { return std::abs(value) <= bound; }
inline bool isWithin(Vec3 v, float bound) {
  return isWithin(v.x, bound) && isWithin(v.y, bound) && isWithin(v.z, bound);
}

/// Keeps the first fault, after which every read gives zeros and every `require` gives false. So a
/// checker needs to stop only where it would use a bad index or pointer.
class StateReader : public ByteReader {
 public:
  /// Reads the 32-bit format number that the state begins with, which must be from 1 to `format`.
  StateReader(std::span<const std::byte> bytes, const char* solver, std::uint32_t format)
      : ByteReader(bytes), solver_(solver) {
    const auto found = get<std::uint32_t>();
    if (!ok() || (found >= 1 && found <= format)) return;
    reject(ErrorCode::Incompatible, "is in format " + std::to_string(found) +
                                        "; this adapter reads up to " + std::to_string(format));
  }

  /// Returns whether `holds` is true and no earlier read or check has failed.
  bool require(bool holds, const char* fault) {
    if (!ok()) fault = "it is cut short, or has a wrong count or tag";
    if (result_ && !(ok() && holds))
      reject(ErrorCode::CorruptData, std::string("is damaged: ") + fault);
    return ok();
  }

  /// Returns the first fault. Bytes that were never read are a fault too.
  Result<> finish() {
    require(finished(), "there are bytes after its end");
    return result_;
  }

 private:
  void reject(ErrorCode code, const std::string& reason) {
    result_ = Error{code, solver_ + ("'s state " + reason)};
    fail();
  }

  const char* solver_;
  Result<> result_;
};

}  // namespace keel::kit
