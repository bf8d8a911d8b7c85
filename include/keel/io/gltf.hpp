// Reads .gltf and .glb files with KHR_physics_rigid_bodies, as docs/gltf.md says. Link keel::io.
//
//     auto level = keel::io::readGltf("level.glb");
//     auto ids = keel::io::addGltf(world, *level);
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "keel/io/path.hpp"
#include "keel/io/scene.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/result.hpp"

namespace keel::io {

/// Chooses when a file's render-only meshes become static colliders.
enum class LevelMeshes {
  IfNoPhysics,  ///< Only if no node of the file has any physics.
  Never,
  All,  ///< All but those at or under a node that has a collider, a trigger or motion.
};

struct GltfOptions {
  /// The scene to import. Omitted: the file's default, or else its first.
  std::optional<std::size_t> scene{};
  LevelMeshes levelMeshes{LevelMeshes::IfNoPhysics};

  /// Whether a buffer may lie outside the file's folder, by its path or through a link.
  bool allowOutsideFolder{};

  /// Limits on the file and its JSON. `maxBytes` also bounds the total size of its buffers. A
  /// limit that is left at its default is that of a small scene file, and does not grow.
  ReadOptions limits{};

  /// The limit on the vertices, indices and nodes that go into colliders. A shared shape counts
  /// once.
  std::size_t maxElements{100'000'000};

  /// Leaves a mesh on a dynamic body as a `TriangleMesh`, for `keel::decompose`, and does not take
  /// its hull. A world refuses the scene until each such mesh has been replaced.
  bool keepDynamicMeshes{};
};

/// What one node became. The indices are into `Gltf::scene`.
struct GltfNode {
  std::string name{};

  /// The body that the node moves with: its own, or that of its nearest ancestor with one.
  std::optional<std::size_t> body{};

  /// To draw the node, scale by `scale` and place at `body.pose() * offset`. With no body, `offset`
  /// is the node's pose in the world. Any shear is left out.
  Pose offset{};
  Vec3 scale{1, 1, 1};

  std::optional<std::size_t> collider{},
      trigger{};  ///< Indices into that body's colliders. The node's instances follow the first.
  std::optional<std::size_t> joint{};
};

/// Something that was approximated or dropped.
struct GltfWarning {
  std::optional<std::size_t> node{};  ///< Omitted if the warning concerns the whole file.
  std::string message{};              ///< Starts with the node's index and name.
};

/// One of the names in the file's collision filters.
struct GltfSystem {
  std::string name{};
  std::uint64_t group{};  ///< The system's bit in `Filter::groups`.
};

/// A file as plain data, in metres and kilograms. It belongs to no world. The `userData` of each
/// body, collider and joint is the index of its node.
struct Gltf {
  Scene scene{};
  std::vector<GltfNode> nodes{};  ///< In file order. A node outside the scene has only its name.
  std::vector<GltfSystem> systems{};
  std::vector<GltfWarning> warnings{};  ///< In the order of their nodes.
};

/// Reads either form of the file, and the buffers that it names. Safe on any thread.
///
/// Fails with `LimitExceeded` past a limit, with `Incompatible` on another major version of glTF,
/// with `Unsupported` if it needs an extension that Keel lacks, and otherwise with
/// `InvalidArgument`. The message starts with the file's path.
[[nodiscard]] Result<Gltf> readGltf(const Path& file, const GltfOptions& options = {});

/// Reads like `readGltf`, but from a file's bytes. With an empty `folder`, it opens no file.
[[nodiscard]] Result<Gltf> parseGltf(std::string_view bytes, const Path& folder = {},
                                     const GltfOptions& options = {});

/// Whether the file's name ends in .gltf or .glb, in any letter case.
bool isGltfFile(const Path& file);

/// The ids of what one node became. An id is null if the node has no such object.
struct GltfNodeIds {
  BodyId body{};  ///< The body that the node moves with.
  ColliderId collider{}, trigger{};
  JointId joint{};

  bool operator==(const GltfNodeIds&) const = default;
};

struct GltfIds {
  SceneIds scene{};
  std::vector<GltfNodeIds> nodes{};  ///< In the order of the file's nodes.
};

/// Adds the scene with `addScene`, which adds all or nothing, and returns the ids by node. Also
/// fails, with `InvalidArgument`, if an edit has left a node referring to nothing. It does not
/// report the import's warnings again.
[[nodiscard]] Result<GltfIds> addGltf(PhysicsWorld& world, const Gltf& gltf);

}  // namespace keel::io
