// The state behind a TuningPanel. Nothing here uses Dear ImGui: only view/ does, and the host
// compiles that.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history.hpp"
#include "keel/imgui/tuning_panel.hpp"
#include "monitor.hpp"
#include "object_list.hpp"
#include "timeline.hpp"

namespace keel::detail::panel {

/// What the user must answer before something is lost.
struct Question {
  std::string text;
  bool isAboutSaving{};  ///< Otherwise it is about edits that are not saved.
  std::function<void()> then;
};

/// The latest edit of one property, which going back to an earlier step makes again.
struct LastingEdit {
  PanelEdit what;
  std::uint64_t step{};
  Setter set;
};

struct Model {
  /// Applies the entry's new value, and records and reports it or shows the refusal.
  void edit(PhysicsWorld& world, History::Entry entry);
  bool applyHistory(PhysicsWorld& world, PanelEditCause cause);
  void select(PanelSelection wanted);

  // In play_mode.cpp: going back, and what passes between the simulation and the level.
  Result<> scrubTo(PhysicsWorld& world, std::uint64_t step);
  Result<> stop(PhysicsWorld& world);
  void keepPoses(PhysicsWorld& world);
  void remember(const PhysicsWorld& world, const History::Entry& made);

  /// Saves, or first asks if `PanelOptions::beforeSave` has a question. Then it calls `then`, if
  /// there is one.
  void save(PhysicsWorld& world, std::function<void()> then = {}, bool wasAsked = false);

  /// Makes an entry's edit in the level and the world, or shows why not and changes neither.
  bool make(PhysicsWorld& world, const History::Entry& entry);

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
    std::optional<PhysicsWorld> level;
    std::vector<LastingEdit> lastingEdits;
    std::optional<Question> question;
  } session{};
};

}  // namespace keel::detail::panel
