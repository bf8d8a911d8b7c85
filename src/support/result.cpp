// The parts of <keel/result.hpp> that are not templates.
#include "keel/result.hpp"

#include <cstdio>
#include <cstdlib>

namespace keel {

std::string_view toString(ErrorCode code) {
  switch (code) {
    case ErrorCode::InvalidArgument: return "InvalidArgument";
    case ErrorCode::InvalidState: return "InvalidState";
    case ErrorCode::StaleHandle: return "StaleHandle";
    case ErrorCode::Unsupported: return "Unsupported";
    case ErrorCode::LimitExceeded: return "LimitExceeded";
    case ErrorCode::Incompatible: return "Incompatible";
    case ErrorCode::CorruptData: return "CorruptData";
    case ErrorCode::SolverFailed: return "SolverFailed";
  }
  return "Unknown";
}

void detail::abortOnError(const Error& error) {
  std::fprintf(stderr, "keel: took the value of a failed result: %s\n", error.message.c_str());
  std::abort();
}

const Error& detail::noError() {
  static const Error none;
  return none;
}

}  // namespace keel
