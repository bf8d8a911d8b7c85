// The state behind a TuningPanel. Nothing here uses Dear ImGui: only view/ does, and the host
// compiles that.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "history.hpp"
#include "keel/imgui/tuning_panel.hpp"
#include "monitor.hpp"
#include "object_list.hpp"
#include "timeline.hpp"

namespace keel::detail::panel {

struct Model {
  /// Applies the entry's new value, and records and reports it or shows the refusal.
  void edit(PhysicsWorld& world, History::Entry entry);
  bool applyHistory(PhysicsWorld& world, PanelEditCause cause);
  void select(PanelSelection wanted);
  Result<> scrubTo(PhysicsWorld& world, std::uint64_t step);

  /// Shows the outcome's error, or clears the error on success. Returns whether the outcome
  /// succeeded.
  bool show(const Result<>& outcome);

  PanelOptions options;
  std::shared_ptr<DiagnosticLog> diagnostics{std::make_shared<DiagnosticLog>()};
  EnumSet<DebugLayer> layers{DebugDrawOptions{}.layers};
  bool paused{}, stepWanted{}, recordsTimeline{true};
  float timeScale{1};
  std::string_view hovered{};

  // The state that belongs to one world, which `TuningPanel::clear` resets.
  struct Session {
    PanelSelection selection;
    bool revealsSelection{};
    ObjectKind listed{};
    std::string search;
    ObjectList list;
    History history;
    Timeline timeline;
    Monitor monitor;
    std::optional<std::uint64_t> notedStep;
    std::string error;
    bool unsaved{};
  } session{};
};

}  // namespace keel::detail::panel
