#include "programs/cli/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "programs/cli/console.hpp"

namespace keel::cli {
namespace {

constexpr std::size_t kMaxRows = 20;
constexpr std::size_t kMaxLosses = 5;

std::vector<RigidBody> bodiesOf(PhysicsWorld& world) {
  std::vector<RigidBody> bodies;
  for (const BodyId id : world.bodies()) bodies.push_back(world.body(id));
  return bodies;
}

std::string labelOf(std::string_view name, std::uint64_t serial) {
  return name.empty() ? fmt::format("#{}", serial) : printable(name);
}

std::string lineOf(const Loss& loss) {
  return fmt::format("{} in step {}", labelOf(loss.name, loss.serial), loss.step);
}

std::string lineOf(const BrokenJoint& broken) {
  return fmt::format("{}, under a force of {:.4g} and a torque of {:.4g}", lineOf(broken.joint),
                     broken.force, broken.torque);
}

template <class Item>
std::string linesOf(std::string_view heading, const std::vector<Item>& items) {
  std::string lines;
  for (std::size_t at = 0; at < std::min(items.size(), kMaxLosses); ++at) {
    lines += fmt::format("{:<10}{}\n", at == 0 ? heading : "", lineOf(items[at]));
  }
  if (items.size() > kMaxLosses) {
    lines += fmt::format("{:<10}and {} more\n", "", items.size() - kMaxLosses);
  }
  return lines;
}

std::string jointsOf(const PhysicsWorld& world, std::size_t broken) {
  if (world.jointCount() == 0 && broken == 0) return "";
  return fmt::format("joints    {}{}\n", world.jointCount(),
                     broken > 0 ? fmt::format("; {} more broke", broken) : "");
}

std::string_view stateOf(const RigidBody& body) {
  if (!body.enabled()) return "disabled";
  if (body.type() == BodyType::Static) return "static";
  if (body.type() != BodyType::Dynamic) return "kinematic";
  return body.sleeping() ? "asleep" : "awake";
}

std::string bodyCounts(const std::vector<RigidBody>& bodies, std::size_t fallen) {
  std::string parts;
  for (const std::string_view state : {"awake", "asleep", "kinematic", "static", "disabled"}) {
    const auto count = std::ranges::count(bodies, state, stateOf);
    if (count > 0) parts += fmt::format("{}{} {}", parts.empty() ? ": " : ", ", count, state);
  }
  if (fallen > 0) parts += fmt::format("; {} more fell out of the world", fallen);
  return std::to_string(bodies.size()) + parts;
}

// Formats a table cell, and never as "-0.000".
std::string cell(float value) {
  return fmt::format(" {:9.3f}", std::abs(value) < 0.0005F ? 0.0F : value);
}

// The name goes last, where its length and its script cannot push a column out of line.
std::string tableOf(std::vector<RigidBody> bodies, bool planar) {
  std::erase_if(bodies, [](const RigidBody& body) { return body.type() == BodyType::Static; });
  if (bodies.empty()) return "";

  std::string table = fmt::format("\n{:>10}{:>10}{:>10}{:>10}  {:<9}  body\n", "x", "y",
                                  planar ? "angle" : "z", "speed", "state");
  for (std::size_t row = 0; row < std::min(bodies.size(), kMaxRows); ++row) {
    const RigidBody& body = bodies[row];
    const Vec3 position = body.position();
    table += fmt::format("{}{}{}{}  {:<9}  {}\n", cell(position.x), cell(position.y),
                         cell(planar ? body.rotation().angle() : position.z),
                         cell(length(body.linearVelocity())), stateOf(body),
                         labelOf(body.name(), serialOf(body.id())));
  }
  if (bodies.size() > kMaxRows) {
    table += fmt::format("and {} more; --json lists every body\n", bodies.size() - kMaxRows);
  }
  return table;
}

std::string lineOf(const std::optional<Verdict>& verdict) {
  if (!verdict) return "";
  if (verdict->fromEarlierRelease) {
    return fmt::format("played    {} steps, unchecked: the recording is from an earlier release\n",
                       verdict->played);
  }
  if (!verdict->divergence)
    return fmt::format("verified  all {} steps match the recording\n", verdict->played);
  const Divergence& first = *verdict->divergence;
  return fmt::format(
      "diverged  at step {}: its hash is {:016x}, and was {:016x} in the recording\n",
      first.stepCount, first.playedHash, first.recordedHash);
}

std::string linesOf(const std::vector<io::CheckResult>& results) {
  if (results.empty()) return "";
  const auto met = std::ranges::count(results, true, &io::CheckResult::passed);
  std::string lines = fmt::format("expected  {} of {} met\n", met, results.size());
  for (const io::CheckResult& result : results) {
    if (!result.passed) lines += "failed    " + printable(toString(result)) + "\n";
  }
  return lines;
}

}  // namespace

std::string summaryOf(PhysicsWorld& world, const RunTally& tally) {
  const std::vector<RigidBody> bodies = bodiesOf(world);
  const bool planar = world.options().dimension == Dimension::Two;

  return fmt::format(
      "solver    {} {} ({})\n"
      "steps     {}: {:.6g} s simulated in {:.3f} s\n"
      "bodies    {}\n{}"
      "events    collision starts: {}, trigger enters: {}\n{}{}"
      "checksum  {}\n{}{}{}",
      world.adapter().name(), world.adapter().version(), planar ? "2D" : "3D", world.stepCount(),
      world.time(), tally.seconds, bodyCounts(bodies, tally.fallen.size()),
      jointsOf(world, tally.broken.size()), tally.collisions, tally.triggers,
      linesOf("broke", tally.broken), linesOf("fell", tally.fallen), world.checksum(),
      lineOf(tally.verdict), linesOf(tally.expectations), tableOf(bodies, planar));
}

}  // namespace keel::cli
