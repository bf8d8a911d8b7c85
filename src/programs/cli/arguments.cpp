#include "programs/cli/arguments.hpp"

#ifdef _WIN32
#include <windows.h>
// This one needs <windows.h> first.
#include <shellapi.h>

#include "keel/io/path.hpp"
#endif

namespace keel::cli {

std::vector<std::string> reversedArguments(int argc, [[maybe_unused]] char** argv) {
  std::vector<std::string> arguments;
#ifdef _WIN32
  // `argv` is in the system's code page, which cannot hold every name.
  SetConsoleOutputCP(CP_UTF8);
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &argc);
  while (--argc > 0) arguments.push_back(io::Path(wide[argc]).text());
  LocalFree(wide);
#else
  while (--argc > 0) arguments.emplace_back(argv[argc]);
#endif
  return arguments;
}

}  // namespace keel::cli
