// A program's command line, as UTF-8 on every platform.
#pragma once

#include <string>
#include <vector>

namespace keel::cli {

/// Returns the arguments after the program's name, last first, as CLI11 takes them. On Windows it
/// also tells the console that the program writes UTF-8.
std::vector<std::string> reversedArguments(int argc, char** argv);

}  // namespace keel::cli
