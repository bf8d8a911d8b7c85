// What is behind a Timeline: a ring of saved frames, and the order of advancing and rolling back.
//
// The start of every frame from `confirmed` to `frame` is in the ring. `reached` is the first frame
// that has never been simulated, so `frame` is below it only while a rollback catches up.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "keel/net/timeline.hpp"
#include "modules/net/event_ledger.hpp"
#include "modules/net/frame_events.hpp"
#include "modules/net/match_format.hpp"
#include "modules/net/smoother.hpp"

namespace keel::net::detail {

class TimelineCore {
 public:
  static TimelineCore& of(const AnyTimeline& timeline) { return *timeline.core_; }

  TimelineCore(PhysicsWorld& world, ErasedGame game, const TimelineOptions& options);
  TimelineCore(const TimelineCore&) = delete;
  TimelineCore& operator=(const TimelineCore&) = delete;
  ~TimelineCore() = default;

  /// Saves frame 0.
  bool start(Checker& check);

  PhysicsWorld& world() const { return world_; }
  const ErasedGame& game() const { return game_; }
  const RowLayout& layout() const { return layout_; }
  const SavedFrame& level() const { return level_; }
  std::uint64_t window() const { return window_; }
  std::uint64_t frame() const { return frame_; }
  std::uint64_t confirmed() const { return confirmed_; }

  /// Returns null unless the start of that frame is still in the ring.
  const SavedFrame* held(std::uint64_t number) const;

  /// Refuses a call from the game's own callbacks. Each call that changes the timeline needs it.
  bool checkIdle(Checker& check) const;

  /// Reports the call's error, if it has one.
  Result<> conclude(const Checker& check) const;

  bool advance(Bytes row, Checker& check);
  bool rollBack(std::uint64_t number, Checker& check);
  void confirm(std::uint64_t number);

  /// Makes `target`, which may have come from anywhere, the only frame.
  bool jumpTo(const SavedFrame& target, Checker& check);

  /// Cancels every event that is not confirmed.
  void abandonEvents();

  std::optional<Difference> compare(const SavedFrame& first, const SavedFrame& second);

  /// An event is dropped unless it comes within a frame, and has a listener.
  void emit(ErasedEvent event, const FrameEvents::Subject& subject);

  Identities identities;
  EventLedger events;
  Smoother smoother;
  std::vector<Subscription> subscriptions;
  bool muted{};  ///< Events are dropped, as while seeking.

 private:
  enum class Doing { Nothing, Simulating, CallingBack };

  SavedFrame& slotOf(std::uint64_t number) { return ring_[number % ring_.size()]; }
  bool save(SavedFrame& into, std::uint64_t number, Checker& check);
  std::optional<RestoreReport> load(const SavedFrame& from, Checker& check);
  void simulate(std::uint64_t number, bool again);
  bool testSync(Checker& check);
  void deliver();

  PhysicsWorld& world_;
  ErasedGame game_;
  RowLayout layout_;
  std::uint64_t window_, syncTest_;
  MatchWriter recorder_;
  bool records_;

  FrameEvents emitted_;
  SavedFrame level_, trial_;
  std::vector<SavedFrame> ring_;
  std::uint64_t oldest_{}, confirmed_{}, frame_{}, reached_{};
  std::uint64_t eventSum_{};
  Doing doing_{};
};

}  // namespace keel::net::detail
