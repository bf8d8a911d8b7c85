#include "cli/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "cli/console.hpp"
#include "keel/io/scene_file.hpp"

namespace keel::cli {
namespace {

constexpr std::size_t kMostRows = 20;

std::string toJson(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// A float is formatted with the fewest digits that read back as the same float.
std::string toJson(Vec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }
std::string toJson(Quat q) { return fmt::format("[{}, {}, {}, {}]", q.x, q.y, q.z, q.w); }

std::string toJson(const RigidBody& body) {
  return fmt::format(R"({{"name": {}, "type": {}, "position": {}, "rotation": {}, )"
                     R"("linearVelocity": {}, "angularVelocity": {}, "sleeping": {}}})",
                     toJson(body.name()), toJson(io::spelling(body.type())),
                     toJson(body.position()), toJson(body.rotation()),
                     toJson(body.linearVelocity()), toJson(body.angularVelocity()),
                     body.sleeping());
}

std::string_view stateOf(const RigidBody& body) {
  if (!body.enabled()) return "disabled";
  if (body.type() == BodyType::Static) return "static";
  if (body.type() != BodyType::Dynamic) return "kinematic";
  return body.sleeping() ? "asleep" : "awake";
}

std::string censusOf(const std::vector<RigidBody>& bodies, std::size_t fallen) {
  std::string parts;
  for (const std::string_view state : {"awake", "asleep", "kinematic", "static", "disabled"}) {
    const auto count = std::ranges::count(bodies, state, stateOf);
    if (count > 0) parts += fmt::format("{}{} {}", parts.empty() ? ": " : ", ", count, state);
  }
  if (fallen > 0) parts += fmt::format("; {} more fell out of the world", fallen);
  return std::to_string(bodies.size()) + parts;
}

// Never "-0.000".
std::string cell(float value) {
  return fmt::format(" {:9.3f}", std::abs(value) < 0.0005F ? 0.0F : value);
}

// The name goes last, where its length and its script cannot push a column out of line.
std::string tableOf(std::vector<RigidBody> bodies, bool planar) {
  std::erase_if(bodies, [](const RigidBody& body) { return body.type() == BodyType::Static; });
  if (bodies.empty()) return "";

  std::string table = fmt::format("\n{:>10}{:>10}{:>10}{:>10}  {:<9}  body\n", "x", "y",
                                  planar ? "angle" : "z", "speed", "state");
  for (std::size_t row = 0; row < std::min(bodies.size(), kMostRows); ++row) {
    const RigidBody& body = bodies[row];
    const Vec3 position = body.position();
    table += fmt::format(
        "{}{}{}{}  {:<9}  {}\n", cell(position.x), cell(position.y),
        cell(planar ? body.rotation().angle() : position.z), cell(length(body.linearVelocity())),
        stateOf(body),
        body.name().empty() ? fmt::format("#{}", serialOf(body.id())) : printable(body.name()));
  }
  if (bodies.size() > kMostRows) {
    table += fmt::format("and {} more; --json lists every body\n", bodies.size() - kMostRows);
  }
  return table;
}

}  // namespace

std::string summaryOf(PhysicsWorld& world, const RunTally& tally) {
  std::vector<RigidBody> bodies;
  for (const BodyId id : world.bodies()) bodies.push_back(world.body(id));
  const bool planar = world.options().dimension == Dimension::Two;

  return fmt::format(
      "solver    {} {} ({})\n"
      "steps     {}: {:.6g} s simulated in {:.3f} s\n"
      "bodies    {}\n"
      "events    collision starts: {}, trigger enters: {}\n"
      "checksum  {}\n{}",
      world.adapter().name(), world.adapter().version(), planar ? "2D" : "3D", world.stepCount(),
      world.time(), tally.seconds, censusOf(bodies, tally.fallen), tally.collisions, tally.triggers,
      world.checksum(), tableOf(bodies, planar));
}

std::string jsonOf(PhysicsWorld& world) {
  std::string text =
      fmt::format(R"({{"solver": {}, "steps": {}, "checksum": {}, "bodies": [)",
                  toJson(world.adapter().name()), world.stepCount(), world.checksum());
  const char* separator = "\n  ";
  for (const BodyId id : world.bodies()) {
    text += separator + toJson(world.body(id));
    separator = ",\n  ";
  }
  return text + "\n]}\n";
}

}  // namespace keel::cli
