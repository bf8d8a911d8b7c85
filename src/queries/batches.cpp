// Batches of casts. Threads take runs of casts as they come free, and each result has its own
// place, so the results do not depend on who did what.
#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "core/access.hpp"
#include "core/helpers.hpp"
#include "queries/casts.hpp"

namespace keel {

using namespace detail;

namespace {

template <class Cast>
class CastBatch {
 public:
  // A run takes some microseconds: long beside the taking of it, and short beside a whole batch.
  static constexpr std::size_t kRun = std::is_same_v<Cast, Ray> ? 32 : 8;

  CastBatch(const World& world, const char* call, std::span<const Cast> casts,
            std::span<std::optional<CastHit>> hits, const QueryFilter& filter)
      : world_(world), call_(call), casts_(casts), hits_(hits), filter_(filter) {}

  // An exception must not leave a helper's thread.
  void operator()() {
#ifdef __cpp_exceptions
    try {
      takeRuns();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      thrown_ = std::current_exception();
    }
#else
    takeRuns();
#endif
  }

  /// Returns the first refusal, or throws what the predicate threw.
  Result<> outcome() const {
    if (thrown_) std::rethrow_exception(thrown_);
    return firstRefused_ < casts_.size() ? Result<>(error_) : Result<>();
  }

 private:
  void takeRuns() {
    Checker check(call_, world_.dimension);
    for (std::size_t first = 0; (first = next_.fetch_add(kRun)) < casts_.size();) {
      for (std::size_t at = first; at < std::min(first + kRun, casts_.size()); ++at) {
        const Checker::Scope scope(check, {std::is_same_v<Cast, Ray> ? "rays" : "casts", at});
        hits_[at] = nearestHit(world_, casts_[at], filter_, check);
        if (!check.ok()) return refuse(at, check.error());
      }
    }
  }

  void refuse(std::size_t at, const Error& error) {
    const std::lock_guard lock(mutex_);
    if (at < firstRefused_) error_ = error;
    firstRefused_ = std::min(firstRefused_, at);
  }

  const World& world_;
  const char* call_;
  std::span<const Cast> casts_;
  std::span<std::optional<CastHit>> hits_;
  const QueryFilter& filter_;
  std::atomic<std::size_t> next_{};
  std::mutex mutex_;  // guards the members below
  std::size_t firstRefused_{SIZE_MAX};
  Error error_;
  std::exception_ptr thrown_;
};

template <class Cast>
Result<> castBatch(const World& world, const char* call, std::span<const Cast> casts,
                   std::vector<std::optional<CastHit>>& hits, const QueryFilter& filter) {
  hits.resize(casts.size());
  CastBatch<Cast> batch(world, call, casts, hits, filter);
  if (world.helpers) {
    world.helpers->run(casts.size() / CastBatch<Cast>::kRun, batch);
  } else {
    batch();
  }
  Result<> outcome = batch.outcome();
  if (outcome) return outcome;
  hits.clear();
  world.diagnostics.report(outcome.error());
  return outcome;
}

}  // namespace

Result<> PhysicsWorld::raycastBatch(std::span<const Ray> rays,
                                    std::vector<std::optional<CastHit>>& out,
                                    const QueryFilter& filter) const {
  return castBatch(worldOf(*this), "raycastBatch", rays, out, filter);
}

Result<> PhysicsWorld::shapeCastBatch(std::span<const ShapeCast> casts,
                                      std::vector<std::optional<CastHit>>& out,
                                      const QueryFilter& filter) const {
  return castBatch(worldOf(*this), "shapeCastBatch", casts, out, filter);
}

}  // namespace keel
