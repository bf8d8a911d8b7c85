#include "modules/io/scene_shapes.hpp"

#include <fmt/format.h>

#include "keel/io/shape_files.hpp"
#include "modules/io/files.hpp"
#include "modules/io/wording.hpp"

namespace keel::io::detail {

Result<Shape> ShapeFolder::open(const std::string& name) {
  const auto refuse = [&name](std::string_view reason,
                              ErrorCode code = ErrorCode::InvalidArgument) {
    return Error{code, fmt::format("is {}; {}", quote(name), reason)};
  };
  if (folder_.empty()) return refuse("no folder was given to find it in");
  const NamedFile found =
      name.find('\0') == std::string::npos ? findNamedFile(folder_, name) : NamedFile{};
  if (found.isOutside) return refuse("it must be inside the scene's own folder");
  if (!found.exists)
    return refuse("it must be the path of a file that exists, from the scene's folder");
  if (const auto known = byPath_.find(found.path); known != byPath_.end()) return known->second;

  Result<Shape> shape = readShape(found.path);
  if (!shape) return refuse(shape.error().message, shape.error().code);
  byPath_.emplace(found.path, *shape);
  opened_.push_back({name, *shape});
  return shape;
}

}  // namespace keel::io::detail
