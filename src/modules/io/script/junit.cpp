// Reports results in the XML that CI servers read.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "keel/io/script.hpp"
#include "modules/io/files.hpp"
#include "modules/io/wording.hpp"

namespace keel::io {

std::string formatJUnit(std::string_view suite, std::span<const CheckResult> results) {
  using detail::xmlText;
  const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="0")", results.size(),
                                         std::ranges::count(results, false, &CheckResult::passed));
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {1}>\n  <testsuite name=\"{0}\" "
      "{1}>\n",
      xmlText(suite), counts);
  std::map<std::string_view, int> uses;  // Servers show only one case of each name.
  for (const CheckResult& result : results) {
    const int use = ++uses[result.name];
    xml += fmt::format(R"(    <testcase classname="{}" name="{}{}")", xmlText(suite),
                       xmlText(result.name), use > 1 ? fmt::format(" ({})", use) : "");
    xml += result.passed
               ? "/>\n"
               : fmt::format(
                     ">\n      <failure message=\"in step {}, {}\">{}</failure>\n    </testcase>\n",
                     result.step, xmlText(result.found), xmlText(toString(result)));
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

Result<> writeJUnit(const Path& file, std::string_view suite,
                    std::span<const CheckResult> results) {
  return detail::replaceFile(file.get(), formatJUnit(suite, results));
}

}  // namespace keel::io
