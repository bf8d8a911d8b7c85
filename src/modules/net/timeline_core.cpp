#include "modules/net/timeline_core.hpp"

#include <algorithm>
#include <utility>

#include "keel/net/session.hpp"
#include "modules/net/archives.hpp"
#include "support/hash.hpp"
#include "support/scoped_value.hpp"

namespace keel::net::detail {

using keel::detail::ScopedValue;

// A peer's hash of a frame comes at the latest with its input for a window and a delay later, and
// this peer may be a window past that. The frame must still be held, to explain a desync.
TimelineCore::TimelineCore(PhysicsWorld& world, ErasedGame game, const TimelineOptions& options)
    : identities(world, static_cast<std::uint64_t>(options.tolerance)),
      events(static_cast<std::uint64_t>(options.tolerance)),
      smoother(world, identities, options),
      world_(world),
      game_(std::move(game)),
      layout_(game_),
      window_(static_cast<std::uint64_t>(options.window)),
      syncTest_(static_cast<std::uint64_t>(options.syncTest)),
      recorder_(layout_, options.record),
      records_(options.record != nullptr),
      ring_(static_cast<std::size_t>(2 * window_ + kMaxInputDelay + 6 + syncTest_)) {}

bool TimelineCore::start(Checker& check) {
  identities.reset(0);
  if (!save(ring_[0], 0, check)) return false;
  level_ = ring_[0];
  return true;
}

const SavedFrame* TimelineCore::held(std::uint64_t number) const {
  if (number < oldest_ || number > frame_) return nullptr;
  const SavedFrame& slot = ring_[number % ring_.size()];
  return slot.number == number ? &slot : nullptr;
}

bool TimelineCore::checkIdle(Checker& check) const {
  return doing_ == Doing::Nothing ||
         check.refuse(ErrorCode::InvalidState, {},
                      "it cannot be called from the game's own callbacks");
}

Result<> TimelineCore::conclude(const Checker& check) const {
  if (check.ok()) return {};
  world_.report({Severity::Error, check.error().code, check.error().message});
  return check.error();
}

bool TimelineCore::save(SavedFrame& into, std::uint64_t number, Checker& check) {
  if (const Result<> captured = world_.captureSnapshot(into.world); !captured) {
    return check.refuse(captured.error().code, {}, "frame {} could not be saved: {}", number,
                        captured.error().message);
  }
  const ScopedValue calling(doing_, Doing::CallingBack);
  saveVariables(game_.state, into.game);
  into.number = number;
  into.newest = identities.newest();
  into.eventSum = eventSum_;
  into.knownHash.reset();
  return true;
}

std::optional<RestoreReport> TimelineCore::load(const SavedFrame& from, Checker& check) {
  const Result<RestoreReport> restored = world_.restoreSnapshot(from.world);
  const ScopedValue calling(doing_, Doing::CallingBack);
  if (!restored) {
    check.refuse(restored.error().code, {}, "frame {} could not be loaded: {}", from.number,
                 restored.error().message);
  } else if (!loadVariables(game_.state, from.game)) {
    check.refuse(ErrorCode::CorruptData, {},
                 "frame {} could not be loaded: Game::state lists other variables than it saved",
                 from.number);
  } else {
    return *restored;
  }
  return std::nullopt;
}

void TimelineCore::simulate(std::uint64_t number, bool again) {
  const ScopedValue simulating(doing_, Doing::Simulating);
  emitted_.clear();
  game_.advance(*this, number, slotOf(number).inputs, again);
  if (world_.options().dispatch == Dispatch::Manual) world_.dispatchEvents();
  identities.nameSpawns();
  eventSum_ = 0;
  emitted_.forEach(identities, [&](ErasedEvent event, std::uint64_t key) {
    eventSum_ += keel::detail::mixed(key, event.bytes.size());
    if (!muted) events.add(event, key, number);
  });
}

bool TimelineCore::advance(Bytes row, Checker& check) {
  const bool again = frame_ < reached_;
  const std::uint64_t steps = world_.stepCount();
  slotOf(frame_).inputs.assign(row.begin(), row.end());
  simulate(frame_, again);
  identities.endFrame();
  if (!save(slotOf(frame_ + 1), frame_ + 1, check)) {
    rollBack(frame_, check);
    if (!again) smoother.catchUp();
    return false;
  }
  smoother.record(world_.stepCount() - steps, !again);
  if (++frame_ < reached_) return true;
  if (again) smoother.catchUp();
  reached_ = frame_;
  if (syncTest_ > 0 && !again && !testSync(check)) return false;
  confirm(frame_ - std::min(frame_, window_));
  return true;
}

bool TimelineCore::rollBack(std::uint64_t number, Checker& check) {
  const SavedFrame& target = slotOf(number);
  smoother.beforeRestore();
  const std::optional<RestoreReport> report = load(target, check);
  if (!report) return false;
  smoother.afterRestore(*report, target.newest.body);
  identities.rollBack(number, target.newest);
  events.undoFrom(number);
  frame_ = number;
  return true;
}

void TimelineCore::confirm(std::uint64_t number) {
  const ScopedValue calling(doing_, Doing::CallingBack);
  while (confirmed_ < number) {
    const SavedFrame& settled = slotOf(confirmed_++);
    if (records_) recorder_.add(level_, settled, slotOf(confirmed_).hash());
  }
  if (frame_ == reached_) deliver();
}

void TimelineCore::deliver() {
  identities.settle(std::min(confirmed_, reached_ - std::min(reached_, syncTest_)), reached_);
  events.deliver(confirmed_, reached_);
}

void TimelineCore::abandonEvents() {
  const ScopedValue calling(doing_, Doing::CallingBack);
  events.undoFrom(confirmed_);
  events.deliver(confirmed_, confirmed_);
}

bool TimelineCore::jumpTo(const SavedFrame& target, Checker& check) {
  if (!load(target, check)) {
    load(slotOf(frame_), check);
    return false;
  }
  abandonEvents();
  oldest_ = confirmed_ = frame_ = reached_ = target.number;
  identities.reset(frame_);
  smoother.reset();
  return save(slotOf(frame_), frame_, check);
}

// The game's variables can be named only while they hold the first of the two states.
std::optional<Difference> TimelineCore::compare(const SavedFrame& first, const SavedFrame& second) {
  std::optional<Difference> difference = firstDifference(first.world, second.world);
  if (first.game == second.game ||
      (difference && first.world.stateHash() != second.world.stateHash()))
    return difference;
  const ScopedValue calling(doing_, Doing::CallingBack);
  loadVariables(game_.state, first.game);
  difference = compareVariables(game_.state, second.game);
  loadVariables(game_.state, slotOf(frame_).game);
  if (difference) difference->stepCount = first.world.stepCount();
  return difference;
}

// Each frame is simulated again into `trial_`, and compared with what the ring has.
bool TimelineCore::testSync(Checker& check) {
  const ScopedValue muting(muted, true);
  const std::uint64_t first = std::max(oldest_, frame_ - std::min(frame_, syncTest_));
  if (!load(slotOf(first), check)) return false;
  for (std::uint64_t number = first; number < frame_ && check.ok(); ++number) {
    simulate(number, true);
    const SavedFrame& before = slotOf(number + 1);
    if (!save(trial_, number + 1, check) ||
        (trial_.hash() == before.hash() && trial_.eventSum == before.eventSum))
      continue;
    const std::optional<Difference> difference = compare(before, trial_);
    check.refuse(ErrorCode::InvalidState, {},
                 "frame {} ended differently when it was simulated again, so Game::state lacks "
                 "something that it depends on: {}",
                 number, difference ? toString(*difference) : "it emitted other events");
  }
  if (!check.ok()) load(slotOf(frame_), check);
  return check.ok();
}

// An event may name a spawn that is gone by the end of the frame.
void TimelineCore::emit(ErasedEvent event, const FrameEvents::Subject& subject) {
  if (doing_ != Doing::Simulating || !events.hasListener(event.type)) return;
  identities.scan();
  emitted_.add(event, subject);
}

void emitOwn(TimelineCore& core, ErasedEvent event, KeyLister listKey) {
  core.emit(event, {listKey});
}

void emitFromWorld(TimelineCore& core, ErasedEvent event, const std::array<Party, 2>& parties,
                   bool inOrder) {
  core.emit(event, {nullptr, parties, inOrder});
}

}  // namespace keel::net::detail
