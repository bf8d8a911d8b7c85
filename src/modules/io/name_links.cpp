#include "modules/io/name_links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "modules/io/wording.hpp"

namespace keel::io::detail {
namespace {

// An index of the names in one of the scene's lists. It is sorted, not hashed, so that no choice of
// names is slow.
class NameIndex {
 public:
  template <class Item, class NameOf>
  NameIndex(const char* list, const std::vector<Item>& items, const NameOf& nameOf) : list_(list) {
    for (std::size_t at = 0; at < items.size(); ++at) {
      const std::string_view name = nameOf(items[at]);
      if (!name.empty()) entries_.emplace_back(name, at);
    }
    std::ranges::sort(entries_);
  }

  bool has(std::string_view name) const {
    return std::ranges::binary_search(entries_, name, {}, &Entry::first);
  }

  // Looks up a name. A failure's message is worded to follow the path to the reference.
  Result<std::size_t> find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(entries_, name, {}, &Entry::first);
    if (found == entries_.end() || found->first != name) {
      return refuse(name, fmt::format("none of the {} has that name{}", list_, suggestion(name)));
    }
    if (const auto other = found + 1; other != entries_.end() && other->first == name) {
      return refuse(name, fmt::format("{0}[{1}] and {0}[{2}] both have that name", list_,
                                      found->second, other->second));
    }
    return found->second;
  }

 private:
  using Entry = std::pair<std::string_view, std::size_t>;

  static Error refuse(std::string_view name, std::string_view reason) {
    return {ErrorCode::InvalidArgument, fmt::format("is {}; {}", quote(name), reason)};
  }

  std::string suggestion(std::string_view name) const {
    std::vector<std::string_view> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) names.push_back(entry.first);
    return names.empty() ? "" : ", and the nearest is " + quote(nearest(name, names));
  }

  const char* list_;
  std::vector<Entry> entries_;
};

// Bodies, and after them characters. A body comes first if both have a name.
class BodyIndex {
 public:
  explicit BodyIndex(const Scene& scene)
      : bodies_("bodies", scene.bodies,
                [](const SceneBody& body) { return std::string_view{body.desc.name}; }),
        characters_("characters", scene.characters,
                    [](const CharacterDesc& desc) { return std::string_view{desc.name}; }),
        firstCharacter_(scene.bodies.size()) {}

  Result<std::size_t> find(std::string_view name) const {
    if (bodies_.has(name) || !characters_.has(name)) return bodies_.find(name);
    Result<std::size_t> found = characters_.find(name);
    if (found) *found += firstCharacter_;
    return found;
  }

 private:
  NameIndex bodies_, characters_;
  std::size_t firstCharacter_;
};

Error inItem(const char* list, std::size_t index, std::string_view path, const Error& error) {
  return {error.code, fmt::format("{}[{}].{} {}", list, index, path, error.message)};
}

Result<> linkMaterials(const Scene& scene, NameLinks& links) {
  const NameIndex materials("materials", scene.materials,
                            [](const MaterialDesc& desc) { return std::string_view{desc.name}; });
  for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
    const std::vector<SceneCollider>& colliders = scene.bodies[body].colliders;
    for (std::size_t at = 0; at < colliders.size(); ++at) {
      for (std::size_t entry = 0; entry <= colliders[at].materials.size(); ++entry) {
        const std::string& name =
            entry == 0 ? colliders[at].material : colliders[at].materials[entry - 1];
        links.materials.emplace_back();
        if (name.empty()) continue;
        const Result<std::size_t> found = materials.find(name);
        if (!found) {
          const std::string key = entry == 0 ? "material" : fmt::format("materials[{}]", entry - 1);
          return inItem("bodies", body, fmt::format("colliders[{}].{}", at, key), found.error());
        }
        links.materials.back() = *found;
      }
    }
  }
  return {};
}

Result<> linkIgnoredBodies(const Scene& scene, const BodyIndex& bodies, NameLinks& links) {
  for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
    const std::vector<std::string>& names = scene.bodies[body].ignores;
    for (std::size_t at = 0; at < names.size(); ++at) {
      Result<std::size_t> found = bodies.find(names[at]);
      if (found && *found == body) {
        found = Error{ErrorCode::InvalidArgument, "is the body's own name; it must be another's"};
      }
      if (!found) return inItem("bodies", body, fmt::format("ignores[{}]", at), found.error());
      links.ignoredPairs.emplace_back(body, *found);
    }
  }
  return {};
}

Result<> linkBody(const BodyIndex& bodies, const char* list, std::size_t at, const char* key,
                  const std::optional<std::string>& name, std::optional<std::size_t>& link) {
  if (!name) return {};
  const Result<std::size_t> found = bodies.find(*name);
  if (!found) return inItem(list, at, key, found.error());
  link = *found;
  return {};
}

Result<> linkJointsAndVehicles(const Scene& scene, const BodyIndex& bodies, NameLinks& links) {
  Result<> linked;
  for (std::size_t at = 0; linked && at < scene.joints.size(); ++at) {
    NameLinks::JointEnds& ends = links.joints.emplace_back();
    linked = linkBody(bodies, "joints", at, "bodyA", scene.joints[at].bodyA, ends.bodyA);
    if (linked)
      linked = linkBody(bodies, "joints", at, "bodyB", scene.joints[at].bodyB, ends.bodyB);
  }
  for (std::size_t at = 0; linked && at < scene.vehicles.size(); ++at) {
    linked = linkBody(bodies, "vehicles", at, "chassis", scene.vehicles[at].chassis,
                      links.chassis.emplace_back());
  }
  return linked;
}

}  // namespace

Result<NameLinks> followNames(const Scene& scene) {
  const BodyIndex bodies(scene);
  NameLinks links;
  Result<> linked = linkMaterials(scene, links);
  if (linked) linked = linkIgnoredBodies(scene, bodies, links);
  if (linked) linked = linkJointsAndVehicles(scene, bodies, links);
  if (!linked) return linked.error();
  return links;
}

}  // namespace keel::io::detail
