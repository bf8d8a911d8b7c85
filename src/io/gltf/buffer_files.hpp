// The only way in which a glTF file makes Keel open another.
#pragma once

#include <tiny_gltf.h>

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/gltf/value.hpp"
#include "keel/io/gltf.hpp"

namespace keel::io::detail::gltf {

class BufferFiles {
 public:
  BufferFiles(std::optional<std::string_view> binary, std::filesystem::path folder,
              const GltfOptions& options)
      : binary_(binary), folder_(std::move(folder)), options_(options) {}

  /// Checks the file's next buffer, and gives the uri and the length that tinygltf is to be told.
  std::pair<std::string, std::size_t> expect(Value buffer);

  /// They serve the expected buffers in order, and refer to this.
  tinygltf::FsCallbacks callbacks();

 private:
  struct Expected {
    Value buffer;
    std::size_t length;
  };

  bool readNext(const std::string& name, std::vector<unsigned char>& out);
  std::optional<std::filesystem::path> locate(Value uri, const std::string& name) const;

  std::optional<std::string_view> binary_;
  std::filesystem::path folder_;
  const GltfOptions& options_;
  std::deque<Expected> expected_;
  std::size_t count_{}, bytes_{};
};

}  // namespace keel::io::detail::gltf
