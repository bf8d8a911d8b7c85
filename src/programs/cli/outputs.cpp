// Checks a command's output files before it does any work.
#include "programs/cli/opening.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "keel/io/path.hpp"

namespace keel::cli {

Result<> checkOutputs(std::initializer_list<NamedFile> inputs,
                      std::initializer_list<NamedFile> outputs) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto placeOf = [&](NamedFile file) {
    return fs::weakly_canonical(fs::absolute(io::Path(file.path).get(), ignored), ignored);
  };
  const auto refuse = [](NamedFile file, std::string_view why) {
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("{} {}: {}", file.argument, file.path, why)};
  };

  std::map<fs::path, std::string_view> taken;
  for (const NamedFile input : inputs) taken.emplace(placeOf(input), input.argument);
  for (const NamedFile output : outputs) {
    // Pipes and devices pass.
    if (output.path.empty() || fs::is_other(io::Path(output.path).get(), ignored)) continue;
    const fs::path place = placeOf(output);
    if (fs::is_directory(place, ignored))
      return refuse(output, "cannot be written: it is a folder");
    if (!fs::is_directory(place.parent_path(), ignored))
      return refuse(output, "cannot be written: its folder does not exist");
    if (const auto [other, fresh] = taken.emplace(place, output.argument); !fresh)
      return refuse(output, fmt::format("it is the same file as {}", other->second));
  }
  return {};
}

}  // namespace keel::cli
