#include "keel/io/shape_files.hpp"

#include <fstream>

#include "keel/stored_shape.hpp"
#include "keel/world.hpp"
#include "modules/io/files.hpp"

namespace keel::io {

Result<> writeShape(const Path& file, const PhysicsWorld& world, const Shape& shape) {
  const Result<std::vector<std::byte>> bytes = world.saveShape(shape);
  if (!bytes) return detail::inFile(file.get(), bytes.error());
  return detail::replaceFile(file.get(), *bytes);
}

Result<Shape> readShape(const Path& file) {
  std::error_code cause;
  const std::uintmax_t size = std::filesystem::file_size(file.get(), cause);
  if (cause)
    return detail::inFile(file.get(),
                          {ErrorCode::InvalidArgument, "cannot be read: " + cause.message()});
  std::ifstream stream(file.get(), std::ios::binary);
  if (!stream) return detail::inFile(file.get(), detail::unreadable());
  Result<Shape> shape = loadShape(size, [&stream](std::span<std::byte> piece) {
    return !stream
                .read(reinterpret_cast<char*>(piece.data()),
                      static_cast<std::streamsize>(piece.size()))
                .fail();
  });
  return shape ? std::move(shape) : detail::inFile(file.get(), shape.error());
}

}  // namespace keel::io
