// What the rest of the core tells a recording.
#pragma once

#include "keel/snapshot.hpp"

namespace keel::detail {

class Checker;
class Recording;

struct SnapshotData;
struct World;

template <auto Operation>
struct Recorded;

/// It is defined for the operations that writes.cpp numbers, so leaving one out fails to link.
template <class Value, class... Args, Value (*Operation)(World&, Checker&, Args...)>
struct Recorded<Operation> {
  static void write(Recording& recording, Args... args);
};

void recordRestore(Recording& recording, const SnapshotData& data, const RestoreOptions& options);
void recordStep(Recording& recording, float dt);
void finishRecording(Recording& recording);

}  // namespace keel::detail
