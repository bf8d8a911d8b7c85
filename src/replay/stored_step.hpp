// A step's results as bytes. Only the hash is stored while the rest goes on as before, so an idle
// step costs nine bytes and its chunk.
#pragma once

#include <string>

#include "keel/replay.hpp"
#include "schema/decoder.hpp"

namespace keel::detail {

/// `previous` is the step before it in the replay, or a default one. `hook` is the contact hook's
/// name.
void writeStep(const ReplayStep& step, const ReplayStep& previous, const std::string& hook,
               Encoder& encode);

/// Advances `step` from the previous step to the stored one. Returns whether that was well formed.
bool readStep(Decoder& decode, ReplayStep& step, std::string& hook);

}  // namespace keel::detail
