// keel_golden box2d|jolt [--cross-platform] [--write FILE] [--resume FILE]
//
// Plays the golden game, and compares its hashes with the known ones. --cross-platform also
// requires that tier, and known hashes. --write saves the middle of the game, and --resume goes on
// from another build's file instead of from its own.
//
// Exits with 0 if all is as known, with 1 if not, and with 77 if this build of the solver has no
// known hashes but agrees with itself.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "golden/game.hpp"
#include "golden/known_hashes.hpp"
#include "keel/box2d.hpp"
#include "keel/jolt.hpp"

namespace keel::golden {
namespace {

#if defined(__x86_64__) && defined(__GLIBC__)
constexpr bool kIsReferencePlatform = true;
#else
constexpr bool kIsReferencePlatform = false;
#endif

constexpr int kSkipped = 77;

using Arguments = std::vector<std::string_view>;

int fail(const std::string& reason) {
  std::printf("FAILED: %s\n", reason.c_str());
  return 1;
}

AdapterFactory factoryNamed([[maybe_unused]] std::string_view name) {
#ifdef KEEL_HAS_BOX2D
  if (name == "box2d") return makeBox2dAdapter;
#endif
#ifdef KEEL_HAS_JOLT
  if (name == "jolt") return makeJoltAdapter;
#endif
  return {};
}

std::string valueOf(const Arguments& arguments, std::string_view flag) {
  const auto found = std::find(arguments.begin(), arguments.end(), flag);
  return arguments.end() - found > 1 ? std::string(found[1]) : "";
}

Result<> checkResuming(const AdapterFactory& make, const Outcome& outcome,
                       const Arguments& arguments) {
  if (const std::string file = valueOf(arguments, "--write"); !file.empty()) {
    std::ofstream stream(file, std::ios::binary);
    for (const std::byte byte : outcome.midway) stream.put(static_cast<char>(byte));
    if (!stream.flush()) return Error{ErrorCode::InvalidArgument, file + " cannot be written"};
  }
  std::span<const std::byte> midway = outcome.midway;
  std::string read;
  if (const std::string file = valueOf(arguments, "--resume"); !file.empty()) {
    std::ifstream stream(file, std::ios::binary);
    read.assign(std::istreambuf_iterator<char>(stream), {});
    midway = std::as_bytes(std::span(read));
  }
  const Result<std::uint64_t> resumed = resume(make, midway);
  if (!resumed) return resumed.error();
  if (*resumed == outcome.endState) return {};
  return Error{ErrorCode::InvalidState, "the snapshot did not go on as the game did"};
}

int compare(const KnownHashes& found) {
  const bool portable = found.tier == Determinism::CrossPlatform;
  for (const KnownHashes& known : kKnownHashes) {
    if (known.solver != found.solver || known.tier != found.tier) continue;
    if (!portable && !kIsReferencePlatform) break;
    if (known.seen != found.seen) return fail("the game's hash is not the known one");
    if (known.snapshot != found.snapshot) return fail("the snapshot's hash is not the known one");
    std::puts("The hashes are the known ones.");
    return 0;
  }
  std::puts("SKIPPED: this build of the solver agrees with itself, and has no known hashes.");
  return kSkipped;
}

int run(const Arguments& arguments) {
  const AdapterFactory make = factoryNamed(arguments.empty() ? "" : arguments.front());
  if (!make) return fail("name an adapter that this build has: box2d or jolt");
  const std::unique_ptr<SolverAdapter> adapter = make();
  const Capabilities& can = adapter->capabilities();
  const std::string solver = std::string(adapter->name()) + ' ' + std::string(adapter->version());

  const Result<Outcome> outcome = play(make);
  if (!outcome) return fail(outcome.error().message);
  const KnownHashes found{solver, can.determinism, outcome->seen, mix(0, outcome->midway)};
  std::printf("{\"%s\", Determinism::%s, 0x%016" PRIx64 ", 0x%016" PRIx64 "},\n", solver.c_str(),
              std::string(toString(found.tier)).c_str(), found.seen, found.snapshot);

  if (can.features.contains(Feature::ExactRestore)) {
    const Result<> resumed = checkResuming(make, *outcome, arguments);
    if (!resumed) return fail(resumed.error().message);
  }
  const bool mustBePortable = std::ranges::count(arguments, "--cross-platform") > 0;
  if (mustBePortable && found.tier != Determinism::CrossPlatform)
    return fail("the adapter does not declare Determinism::CrossPlatform");
  const int status = compare(found);
  return status == kSkipped && mustBePortable ? fail("the hashes must be known") : status;
}

}  // namespace
}  // namespace keel::golden

int main(int argc, char** argv) { return keel::golden::run({argv + 1, argv + argc}); }
