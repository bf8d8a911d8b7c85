// The name of a file, as keel::io takes it.
#pragma once

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace keel::io {

/// Converts from whatever `std::filesystem::path` does. Unlike that, it reads `char` text as UTF-8
/// on every platform, and not in Windows's code page.
class Path {
 public:
  Path() = default;

  template <std::convertible_to<std::filesystem::path> Name>
  Path(const Name& name) {  // NOLINT(google-explicit-constructor): it stands in for its source
    if constexpr (std::convertible_to<const Name&, std::string_view>) {
      path_ = fromUtf8(name);
    } else {
      path_ = name;
    }
  }

  const std::filesystem::path& get() const { return path_; }

  /// The name as UTF-8.
  std::string text() const;

 private:
  static std::filesystem::path fromUtf8(std::string_view name);

  std::filesystem::path path_;
};

}  // namespace keel::io
