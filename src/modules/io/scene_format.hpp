// The scene format: the field tables of the descriptions, and of the structs that join them by
// name.
//
// The tables say nothing about reading or writing, so the reader, the writer and the JSON Schema
// all walk them.
#pragma once

#include <string>
#include <vector>

#include "keel/io/scene.hpp"
#include "modules/io/keys.hpp"
#include "schema/tables/bodies.hpp"
#include "schema/tables/characters.hpp"
#include "schema/tables/fields.hpp"
#include "schema/tables/joints.hpp"
#include "schema/tables/options.hpp"
#include "schema/tables/vehicles.hpp"

namespace keel::io::detail {

/// A whole file.
struct SceneFile {
  std::string schema{};      ///< The JSON Schema's address, for editors. Keel does not use it.
  std::uint64_t version{1};  ///< A file that does not say keeps the meaning that it first had.
  Scene scene{};
  std::vector<Shape> shapes{};  ///< Wherever a shape is expected, an index into these may stand.
};

/// What may stand for a shape that is kept in a file of its own.
struct ShapeInFile {
  std::string file{};
};

}  // namespace keel::io::detail

namespace keel::detail {

KEEL_TABLE(io::SceneCollider, KEEL_ROW(desc, .flat = true), KEEL_ROW(material),
           KEEL_ROW(materials, .since = 2));
KEEL_TABLE(io::SceneBody, KEEL_ROW(desc, .flat = true), KEEL_ROW(colliders), KEEL_ROW(ignores));
KEEL_TABLE(io::SceneJoint, KEEL_ROW(bodyA, .required = true), KEEL_ROW(bodyB),
           KEEL_ROW(desc, .flat = true));
KEEL_TABLE(io::SceneVehicle, KEEL_ROW(chassis, .required = true), KEEL_ROW(desc, .flat = true));
KEEL_TABLE(io::Scene, KEEL_ROW(options, .flat = true), KEEL_ROW(materials), KEEL_ROW(bodies),
           KEEL_ROW(joints), KEEL_ROW(fields), KEEL_ROW(characters),
           KEEL_ROW(vehicles, .since = 2));
KEEL_TABLE(io::detail::ShapeInFile, KEEL_ROW(file, .required = true));
KEEL_TABLE(io::detail::SceneFile, Row(&Self::schema, {.key = "$schema"}), KEEL_ROW(version),
           KEEL_ROW(scene, .flat = true), KEEL_ROW(shapes, .since = 2));

}  // namespace keel::detail
