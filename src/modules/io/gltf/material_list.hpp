// The scene's materials: the file's physics materials, and one for each render material that a mesh
// collider is drawn with, so that a game can tell what it has touched.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keel/io/scene.hpp"
#include "modules/io/gltf/notes.hpp"
#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

/// Cuts a long name at a UTF-8 character, since a scene repeats a name wherever it is referred to.
std::string shortened(std::string_view name);

class MaterialList {
 public:
  explicit MaterialList(Value root);

  std::size_t physicsCount() const { return physics_.size(); }

  /// Gives the last collider of a body its physics material, and those for the render materials of
  /// its mesh, where -1 stands for none. The names are filled in by `finish`.
  void assign(const Scene& scene, std::size_t body, std::optional<std::size_t> physics,
              std::span<const int> drawn, Notes& notes);

  void finish(Scene& scene);

 private:
  using Index = std::optional<std::size_t>;

  struct Use {
    std::size_t body, collider;
    Index material;
    std::vector<Index> materials;
  };

  Index materialFor(int drawn, Index physics);

  std::vector<Noted<MaterialDesc>> physics_;
  std::vector<Value> drawn_;
  std::vector<MaterialDesc> all_;
  std::map<std::string, std::size_t> physicsByName_;
  std::map<std::pair<int, Index>, std::size_t> made_;
  std::vector<Use> uses_;
};

}  // namespace keel::io::detail::gltf
