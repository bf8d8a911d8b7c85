// The public calls on a timeline, and the checks of their input.
#include "keel/net/timeline.hpp"

#include "modules/net/timeline_core.hpp"

namespace keel::net {

using detail::Checker;

namespace {

constexpr int kMostWindow = 60;

bool checkGame(const detail::ErasedGame& game, const TimelineOptions& options, Checker& check) {
  const auto count = [&check](const char* field, int value, int least, int most) {
    return (value >= least && value <= most) ||
           check.invalid(field, "is {}; it must be from {} to {}", value, least, most);
  };
  return count("players", game.players, 1, kMaxPlayers) &&
         (game.advance || check.invalid("advance", "is empty; it must be a function")) &&
         (game.inputBytes <= kMaxInputBytes ||
          check.invalid("Input", "takes {} bytes; it may take at most {}", game.inputBytes,
                        kMaxInputBytes)) &&
         count("window", options.window, 0, kMostWindow) &&
         count("tolerance", options.tolerance, 0, kMostWindow) &&
         count("syncTest", options.syncTest, 0, kMostWindow) &&
         check.number("smoothing", options.smoothing, {0, 0.999F}) &&
         check.number("snapDistance", options.snapDistance, {0, kInfinity});
}

const detail::SavedFrame* requireHeld(const detail::TimelineCore& core, std::uint64_t frame,
                                      Checker& check) {
  const detail::SavedFrame* held = core.held(frame);
  if (held == nullptr) {
    check.invalid("frame", "is {}, which is not held; the timeline is at {}", frame, core.frame());
  }
  return held;
}

}  // namespace

Result<AnyTimeline> AnyTimeline::createErased(PhysicsWorld& world, detail::ErasedGame game,
                                              const TimelineOptions& options) {
  Checker check("Timeline::create");
  if (!world.capabilities().features.contains(Feature::ExactRestore)) {
    check.refuse(ErrorCode::Unsupported, {},
                 "rollback needs exact restore, which the {} adapter does not support",
                 world.adapter().name());
  }
  if (check.ok() && checkGame(game, options, check)) {
    auto core = std::make_shared<detail::TimelineCore>(world, std::move(game), options);
    if (core->start(check)) return AnyTimeline(std::move(core));
  }
  world.report({Severity::Error, check.error().code, check.error().message});
  return check.error();
}

std::uint64_t AnyTimeline::frame() const { return core_->frame(); }
std::uint64_t AnyTimeline::confirmedFrame() const { return core_->confirmed(); }
PhysicsWorld& AnyTimeline::world() const { return core_->world(); }

Result<> AnyTimeline::advanceErased(
    std::size_t count, const std::function<bool(std::size_t, std::span<std::byte>)>& write) {
  Checker check("Timeline::advance");
  const detail::RowLayout& layout = core_->layout();
  if (count != static_cast<std::size_t>(layout.players))
    check.invalid("inputs", "has {}; it must have one for each of {} players", count,
                  layout.players);
  detail::RowBuffer row{};
  for (std::size_t player = 0; player < count && check.ok(); ++player) {
    const std::span entry = layout.entry(row, static_cast<int>(player));
    if (!write(player, entry.subspan(1))) continue;
    entry[0] = detail::kPresent;
    if (!core_->game().isValid(entry.subspan(1)))
      check.invalid({"inputs", player}, "must be finite, and of the same size as Input{{}}");
  }
  if (check.ok() && core_->checkIdle(check))
    core_->advance(std::span(row).first(layout.size()), check);
  return core_->conclude(check);
}

Result<> AnyTimeline::rollBack(std::uint64_t frame) {
  Checker check("Timeline::rollBack");
  if (frame < core_->confirmed() || frame > core_->frame()) {
    check.invalid("frame", "is {}; it must be from {}, the first that is not confirmed, to {}",
                  frame, core_->confirmed(), core_->frame());
  }
  if (check.ok() && core_->checkIdle(check) && frame < core_->frame())
    core_->rollBack(frame, check);
  return core_->conclude(check);
}

Result<> AnyTimeline::confirm(std::uint64_t frame) {
  Checker check("Timeline::confirm");
  if (frame > core_->frame())
    check.invalid("frame", "is {}; it must be at most {}", frame, core_->frame());
  if (check.ok() && core_->checkIdle(check)) core_->confirm(frame);
  return core_->conclude(check);
}

std::optional<std::uint64_t> AnyTimeline::hash(std::uint64_t frame) const {
  const detail::SavedFrame* held = core_->held(frame);
  return held != nullptr ? std::optional(held->hash()) : std::nullopt;
}

Result<std::vector<std::byte>> AnyTimeline::exportFrame(std::uint64_t frame) const {
  Checker check("Timeline::exportFrame");
  const detail::SavedFrame* held = requireHeld(*core_, frame, check);
  if (held == nullptr) return core_->conclude(check).error();
  return encodeFrame(*held, core_->level().world);
}

Result<> AnyTimeline::importFrame(std::span<const std::byte> bytes) {
  Checker check("Timeline::importFrame");
  if (core_->checkIdle(check)) {
    if (const auto frame = detail::decodeFrame(bytes, core_->level().world, check))
      core_->jumpTo(*frame, check);
  }
  return core_->conclude(check);
}

Result<std::optional<Difference>> AnyTimeline::compareFrame(std::span<const std::byte> bytes) {
  Checker check("Timeline::compareFrame");
  const std::optional<detail::SavedFrame> other =
      core_->checkIdle(check) ? detail::decodeFrame(bytes, core_->level().world, check)
                              : std::nullopt;
  const detail::SavedFrame* own = other ? requireHeld(*core_, other->number, check) : nullptr;
  if (own == nullptr) return core_->conclude(check).error();
  return core_->compare(*own, *other);
}

std::uint64_t AnyTimeline::identityOf(BodyId body) const { return core_->identities.known(body); }

Pose AnyTimeline::drawnPose(BodyId body, float alpha) const {
  return core_->smoother.drawnPose(body, alpha);
}

bool AnyTimeline::listen(const void* type,
                         std::function<void(const std::byte*, const EventNotice&)> listener) {
  return core_->events.listen(type, std::move(listener));
}

void AnyTimeline::keep(Subscription subscription) {
  core_->subscriptions.push_back(std::move(subscription));
}

}  // namespace keel::net
