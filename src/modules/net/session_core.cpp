// The order of an update, and the pace of frames.
#include "modules/net/session_core.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace keel::net::detail {
namespace {

// A longer update is a stall of this program, which says nothing about its peers or its pace.
constexpr double kLongestUpdate = 0.25;
constexpr double kLongestLeaving = 1;

}  // namespace

SessionCore::SessionCore(const AnyTimeline& owner, SessionOptions given)
    : timeline(TimelineCore::of(owner)),
      options(std::move(given)),
      log(timeline.layout()),
      owner_(owner),
      terms_(makeTerms()),
      hashes_(InputLog::kFrames) {
  outgoing_.reserve(2 * kMaxPacketBytes + 1024);
  for (int seat = 0; seat < layout().players; ++seat) {
    const std::optional<Address> address = options.players[static_cast<std::size_t>(seat)];
    if (address && seat != options.self) links.emplace_back(*address, seat);
    log[seat].taken = address || seat == options.self;
  }
  starters_ = static_cast<Seats>(layout().all() & ~log.gone());
}

float SessionCore::alpha() const { return static_cast<float>(std::clamp(clock_, 0.0, 1.0)); }

void SessionCore::update(double seconds, const InputReader& read, Checker& check) {
  seconds = std::min(seconds, std::max(kLongestUpdate, 2 * options.frameSeconds));
  now_ += seconds;
  for (Link& link : links) link.passTime(seconds);
  dropSilentPeers();
  adoptDrops(seconds);
  failIfDroppedByAll();
  if (status == SessionStatus::Connecting) startIfAllAreHere();
  if (follows()) chooseHost();
  if (follows() && !hasState_) takeState();
  checkConnecting();

  if (hasState_ && !wantsToLeave && (status == SessionStatus::Playing || follows())) {
    settle();
    Checker simulating(check.call());
    if (correct(simulating)) runFrames(seconds, read, simulating);
    if (!simulating.ok() && simulating.error().code == ErrorCode::InvalidArgument) {
      check.refuseAs(simulating.error());
    } else if (!simulating.ok()) {
      end(simulating.error());
    }
  }
  if (status == SessionStatus::Ended) return;
  for (Link& link : links) {
    compareHashes(link);
    exchangeEvidence(link);
    offerState(link);
  }
  if ((wantsToLeave || suspected_) && status != SessionStatus::Leaving) beginLeaving();
  sendAll();
  if (status == SessionStatus::Leaving) finishLeaving();
}

void SessionCore::settle() {
  const std::uint64_t before = log.settled();
  if (status == SessionStatus::Playing) endFrozenInput();
  log.settle(status == SessionStatus::Playing);
  if (status == SessionStatus::Joining && log[options.self].taken) {
    status = SessionStatus::Playing;
    host_ = nullptr;
  }
  if (log.settled() > before) mayBeWrong_ = true;
}

bool SessionCore::simulate(Checker& check) {
  RowBuffer row;
  return timeline.advance(log.guessRow(timeline.frame(), timeline.game(), row), check);
}

// Goes back to the first frame that was simulated with other input than is now known or guessed.
bool SessionCore::correct(Checker& check) {
  const std::uint64_t present = timeline.frame();
  if (timeline.confirmed() > log.settled() || timeline.confirmed() + 1 < endHash_)
    return check.refuse(ErrorCode::InvalidState, {}, "something else has moved the timeline");
  const auto wasRight = [this](std::uint64_t frame) {
    RowBuffer row;
    return std::ranges::equal(log.guessRow(frame, timeline.game(), row),
                              timeline.held(frame)->inputs);
  };
  std::uint64_t first = std::exchange(mayBeWrong_, false) ? timeline.confirmed() : present;
  while (first < present && wasRight(first)) ++first;
  if (first < present) {
    ++statistics.rollbacks;
    statistics.resimulatedFrames += present - first;
    if (!timeline.rollBack(first, check)) return false;
    while (timeline.frame() < present) {
      if (!simulate(check)) return false;
    }
  }
  confirm();
  return true;
}

void SessionCore::confirm() {
  timeline.confirm(std::min(log.settled(), timeline.frame()));
  for (; endHash_ <= timeline.confirmed(); ++endHash_)
    hashes_[endHash_ % hashes_.size()] =
        static_cast<std::uint32_t>(timeline.held(endHash_)->hash());
}

// The frames that a longer delay skips get guesses, and a shorter delay reads no input for a while.
bool SessionCore::readInput(const InputReader& read, Checker& check) {
  const Seat& own = log[options.self];
  const std::uint64_t due = timeline.frame() + static_cast<std::uint64_t>(options.inputDelay);
  std::array<std::byte, 1 + kMaxInputBytes> buffer{};
  const std::span entry = std::span(buffer).first(layout().stride);
  while (own.count <= due) {
    log.guess(options.self, own.count, timeline.game(), entry);
    if (own.count == due && own.plays(due)) read(entry.subspan(1));
    if (own.plays(own.count) && !timeline.game().isValid(entry.subspan(1)))
      return check.invalid("the input", "must be finite, and of the same size as Input{{}}");
    if (const std::optional<int> newcomer = own.plays(own.count) ? chooseNewcomer() : std::nullopt)
      entry[0] = static_cast<std::byte>(kAdmitsFirst + *newcomer);
    log.append(options.self, entry);
    hasNews_ = true;
  }
  return true;
}

// Returns how fast the clock should run. The player who is ahead slows down, since a lead makes its
// guesses longer. One who follows keeps a few final frames in hand, against jitter.
double SessionCore::pace() const {
  constexpr double kGain = 0.02;
  constexpr double kInHand = 6;
  constexpr double kCloseEnough = 0.5;
  const double backlog = static_cast<double>(log.settled()) - clock();
  if (status == SessionStatus::Watching)
    return std::clamp(1 + 2 * kGain * (backlog - kInHand), 0.9, 8.0);
  if (status == SessionStatus::Joining) return std::clamp(1 + 5 * kGain * backlog, 1.0, 8.0);

  std::optional<double> lead;
  for (const Link& link : links) {
    if (link.report.playing && link.seat != kSpectator && log[link.seat].plays(timeline.frame()))
      lead = std::max<double>(link.lead(), lead.value_or(link.lead()));
  }
  if (!lead || std::abs(*lead) < kCloseEnough) return 1;
  const double gain = log[options.self].plays(timeline.frame()) ? kGain : 4 * kGain;
  return std::clamp(1 - gain * *lead, 0.9, 2.0);
}

void SessionCore::runFrames(double seconds, const InputReader& read, Checker& check) {
  constexpr double kRounding = 1e-4;
  for (clock_ += seconds / options.frameSeconds * pace(); clock_ > 1 - kRounding && !wantsToLeave;
       clock_ -= 1) {
    const bool plays = status == SessionStatus::Playing;
    if (plays && !readInput(read, check)) break;
    settle();
    if (mayBeWrong_ && !correct(check)) return;
    if (timeline.frame() >= log.settled() + (plays ? timeline.window() : 0)) {
      ++statistics.stalls;
      break;
    }
    if (!simulate(check)) return;
    confirm();
  }
  clock_ = std::min(clock_, 1.0);
}

void SessionCore::beginLeaving() {
  status = SessionStatus::Leaving;
  statusSince_ = now_;
  timeline.abandonEvents();
}

void SessionCore::finishLeaving() {
  if (suspected_) {
    if (!isDesyncExplained()) return;
    desync = suspected_;
    const std::optional<Difference>& what = desync->difference;
    const std::string how =
        !what ? ""
              : fmt::format(", step {}: {}{}{} is {} here and {} there", what->stepCount,
                            what->object, what->field.empty() ? "" : ": ", what->field, what->first,
                            what->second);
    Checker check("Session::update");
    check.refuse(ErrorCode::InvalidState, {}, "this peer and player {} differ at frame {}{}",
                 desync->player, desync->frame, how);
    return end(check.error());
  }
  const auto lacksInput = [this](const Link& link) {
    if (!link.connected || options.self == kSpectator) return false;
    const std::uint64_t has = link.report.counts[static_cast<std::size_t>(options.self)];
    if (link.report.playing) return has < log[options.self].count;
    return link.report.youAreHost && has < log.settled();
  };
  if (now_ - statusSince_ >= kLongestLeaving || std::ranges::none_of(links, lacksInput))
    end(std::nullopt);
}

void SessionCore::end(std::optional<Error> cause) {
  if (std::exchange(status, SessionStatus::Ended) == SessionStatus::Ended) return;
  failure = std::move(cause);
  for (Link& link : links) close(link, Parting::Left);
}

}  // namespace keel::net::detail
