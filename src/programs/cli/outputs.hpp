// Checks a command's output files before it does any work.
#pragma once

#include <initializer_list>
#include <string_view>

#include "keel/result.hpp"

namespace keel::cli {

struct NamedFile {
  std::string_view argument;
  std::string_view path;  ///< Empty if the argument was not given.
};

/// Refuses an output that is a folder, is in a folder that does not exist, or is the same file as
/// `input` or another output.
Result<> checkOutputs(NamedFile input, std::initializer_list<NamedFile> outputs);

}  // namespace keel::cli
