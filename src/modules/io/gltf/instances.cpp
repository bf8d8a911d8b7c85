#include "modules/io/gltf/instances.hpp"

#include <cmath>
#include <optional>

#include "modules/io/gltf/accessors.hpp"

namespace keel::io::detail::gltf {

std::vector<Placement> instancesOf(Source& source, const tinygltf::Model& model, const Node& node) {
  if (!hasInstances(node)) return {Placement{}};
  const Value attributes = node.json["extensions"][kInstancing]["attributes"];
  std::optional<std::size_t> count;
  const auto read = [&](const char* name, int type, std::size_t width) {
    const auto accessor = attributes[name].index(model.accessors.size(), "accessors");
    if (!accessor) return std::vector<float>();
    std::vector<float> numbers = readFloats(source, model, static_cast<int>(*accessor), type);
    if (count.value_or(numbers.size() / width) != numbers.size() / width)
      attributes[name].refuse("has another number of instances than the attribute before it");
    count = numbers.size() / width;
    return numbers;
  };
  const std::vector<float> places = read("TRANSLATION", TINYGLTF_TYPE_VEC3, 3);
  const std::vector<float> turns = read("ROTATION", TINYGLTF_TYPE_VEC4, 4);
  const std::vector<float> scales = read("SCALE", TINYGLTF_TYPE_VEC3, 3);

  // An instance becomes a collider, which takes far more room than a vertex.
  constexpr std::size_t kElementsPerInstance = 100;
  if (source.failed() || !source.spend(count.value_or(0) * kElementsPerInstance)) return {};
  std::vector<Placement> instances(count.value_or(1));
  for (std::size_t at = 0; at < instances.size(); ++at) {
    const auto vector = [at](const std::vector<float>& all) {
      return Vec3{all[3 * at], all[3 * at + 1], all[3 * at + 2]};
    };
    Placement& instance = instances[at];
    if (!places.empty()) instance.pose.position = vector(places);
    if (!scales.empty()) instance.stretch = Affine::scaling(vector(scales));
    if (!turns.empty()) {
      instance.pose.rotation =
          normalized(Quat{turns[4 * at], turns[4 * at + 1], turns[4 * at + 2], turns[4 * at + 3]});
    }
    if (const Affine map = (node.world * instance).map();
        !std::isfinite(length(map.origin) + map.determinant())) {
      attributes.refuse("place an instance where its transform overflows");
      return {};
    }
  }
  return instances;
}

}  // namespace keel::io::detail::gltf
