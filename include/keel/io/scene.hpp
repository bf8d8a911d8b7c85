// A level as plain data, and how it gets into a world. Link keel::io.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "keel/body_desc.hpp"
#include "keel/character.hpp"
#include "keel/collider.hpp"
#include "keel/field.hpp"
#include "keel/ids.hpp"
#include "keel/joint_desc.hpp"
#include "keel/material.hpp"
#include "keel/options.hpp"
#include "keel/result.hpp"
#include "keel/solver_registry.hpp"
#include "keel/vehicle_desc.hpp"

namespace keel {
class PhysicsWorld;
}

namespace keel::io {

struct SceneCollider {
  ColliderDesc desc{};

  /// The name of one of `Scene::materials`. Empty leaves `desc.material` as it is.
  std::string material{};

  /// The names for `ColliderDesc::materials`, in which an empty one stands for null. An empty list
  /// leaves `desc.materials` as it is.
  std::vector<std::string> materials{};

  bool operator==(const SceneCollider&) const = default;
};

struct SceneBody {
  /// A file's colliders are in `colliders`, not here. Any that you put here come before those.
  BodyDesc desc{};
  std::vector<SceneCollider> colliders{};

  /// The names of the bodies and characters that this one passes through; see `RigidBody::ignore`.
  std::vector<std::string> ignores{};

  bool operator==(const SceneBody&) const = default;
};

struct SceneJoint {
  JointDesc desc{};

  /// The names of two of `Scene::bodies`, or failing that of `Scene::characters`. One that is
  /// omitted leaves the id in `desc` as it is, so by default `bodyB` is the world.
  std::optional<std::string> bodyA{}, bodyB{};

  bool operator==(const SceneJoint&) const = default;
};

struct SceneVehicle {
  VehicleDesc desc{};

  /// The name of one of `Scene::bodies`. If it is omitted, the id in `desc` is left as it is.
  std::optional<std::string> chassis{};

  bool operator==(const SceneVehicle&) const = default;
};

/// A shape that is kept in a file of its own; see <keel/io/shape_files.hpp>.
struct SceneShapeFile {
  std::string file{};  ///< The path from the scene's folder.
  Shape shape{};
};

/// Descriptions that refer to each other by name. It belongs to no world: edit it, keep it, and add
/// it to any number of worlds any number of times. Only a name that is referred to must be unique.
struct Scene {
  WorldOptions options{};  ///< For `PhysicsWorld::create`.
  std::vector<MaterialDesc> materials{};
  std::vector<SceneBody> bodies{};
  std::vector<SceneJoint> joints{};
  std::vector<FieldDesc> fields{};
  std::vector<CharacterDesc> characters{};
  std::vector<SceneVehicle> vehicles{};

  /// The shapes above that came from files. `writeScene` refers to each file that is still there.
  std::vector<SceneShapeFile> shapeFiles{};
};

/// What a scene became in one world, index for index. `RigidBody::colliders` gives the rest.
struct SceneIds {
  std::vector<MaterialId> materials{};
  std::vector<BodyId> bodies{};
  std::vector<JointId> joints{};
  std::vector<FieldId> fields{};
  std::vector<BodyId> characters{};
  std::vector<BodyId> vehicles{};  ///< The chassis of each.

  bool operator==(const SceneIds&) const = default;
};

/// Adds the scene's materials, bodies, characters, joints, fields and vehicles, in order, or else
/// leaves none of them. It does not apply `scene.options`, so the world keeps its own gravity,
/// though a character that names no mode gets the scene's. Register the law of any `CustomField`
/// first.
///
/// Fails with `Incompatible` if the world has another dimension or other units, and with
/// `InvalidArgument` if a name that is referred to is missing or shared. Any other failure is the
/// world's refusal of a description, and only those also go to `WorldOptions::onDiagnostic`. The
/// message that is returned says which part it was, such as `joints[2]`.
[[nodiscard]] Result<SceneIds> addScene(PhysicsWorld& world, const Scene& scene);

/// Returns the world's options and every description, with the present poses and velocities. A body
/// or material that is referred to, and whose name is empty or shared, gets its serial added:
/// "crate #7". A mass that is kept because it can no longer be derived becomes authored. Fails with
/// `Unsupported` if two characters ignore each other, a hit box has a material, or a vehicle's
/// chassis is no longer dynamic.
[[nodiscard]] Result<Scene> sceneOf(const PhysicsWorld& world);

/// What a solver must have for a world not to refuse the scene. Threads and tuning values are left
/// out, since a solver without them only draws a warning.
SolverNeeds needsOf(const Scene& scene);

/// The index of the first body of that name, in `Scene::bodies` and so in `SceneIds::bodies`. It
/// searches from the start each time.
std::optional<std::size_t> findBody(const Scene& scene, std::string_view name);

}  // namespace keel::io
