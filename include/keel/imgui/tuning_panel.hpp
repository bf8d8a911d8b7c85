// A panel for inspecting and tuning a world, inside the host's Dear ImGui frame. Link keel::imgui.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "keel/debug_draw.hpp"
#include "keel/fixed_stepper.hpp"
#include "keel/world.hpp"

namespace keel {

namespace detail::panel {
struct Model;
}

/// One object, or none. If several are set, the first counts.
struct PanelSelection {
  BodyId body{};
  JointId joint{};
  MaterialId material{};
  FieldId field{};

  bool operator==(const PanelSelection&) const = default;
};

enum class PanelEditCause { Control, Undo, Redo };

/// A change that the panel has just made. Read the new value from the world.
///
/// When a body, collider, joint or field comes or goes, the property is "added" or "removed", and
/// when a vehicle does it is "vehicle". An object that is added again has a new id.
struct PanelEdit {
  PanelSelection object{};      ///< Empty for the world's own gravity.
  ColliderId collider{};        ///< Set if the property is that of one of the body's colliders.
  std::string_view property{};  ///< The description's field, such as "linearDamping". A literal.
  PanelEditCause cause{};

  bool operator==(const PanelEdit&) const = default;
};

struct PanelOptions {
  /// The timeline thins out its older steps to stay within about this. 0 for no timeline.
  std::size_t timelineBytes{std::size_t{64} << 20};
  std::size_t undoDepth{256};

  /// Called after every change, so on every frame of a drag.
  std::function<void(const PanelEdit&)> onEdit{};

  /// Called after the timeline or Stop has restored the world, for the host to follow.
  std::function<void(const RestoreReport&)> onRestore{};

  /// If given, the panel has a Save button that calls it and shows any error. It gets the level if
  /// the panel keeps one, and otherwise the world. `io::LevelFile` saves a scene file.
  std::function<Result<>(PhysicsWorld&)> onSave{};

  /// Gets what `onSave` would, and returns what saving would lose. If that is not empty, the panel
  /// shows it and asks.
  std::function<std::string(const PhysicsWorld&)> beforeSave{};

  /// If given, the panel has a Reload button. It asks about any edits that are not saved, and calls
  /// this at the end of a `draw`. It may replace the world, and should then call `keepLevel`. If it
  /// fails it should change nothing, and the error is shown.
  std::function<Result<>()> onReload{};

  /// Called in every `draw`. True is as if the user had pressed Reload. See
  /// `io::LevelFile::takeChange`.
  std::function<bool()> hasFileChanged{};
};

/// How the host's view shows the world.
struct PanelCamera {
  /// The projection matrix times the view matrix, column by column as in OpenGL and GLM. In clip
  /// space +Y is up. Any range of depth will do.
  std::array<float, 16> worldToClip{};

  /// Returns the camera of a 2D view, from the points of the world that are at two of its corners.
  static PanelCamera flat(Vec3 topLeft, Vec3 bottomRight);
};

/// The steps that a timeline holds, as `PhysicsWorld::stepCount` numbers them.
struct PanelTimeline {
  std::uint64_t first{}, last{};
  std::size_t bytes{};
};

/// The tuning panel owns no window, context or world, and uses only the public API. Give it the
/// same world each time, or call `clear` between two. Use it on the thread that has the world and
/// the ImGui context, between steps. One that was moved from may only be assigned to or destroyed.
class TuningPanel {
 public:
  explicit TuningPanel(PanelOptions options = {});
  TuningPanel(TuningPanel&& other) noexcept;
  TuningPanel& operator=(TuningPanel&& other) noexcept;
  ~TuningPanel();

  /// Fills the rest of the current ImGui window, and applies the user's edits at once. It turns on
  /// the world's `collectTimings`.
  void draw(PhysicsWorld& world);

  /// Takes the rest of the current ImGui window for your view of the world, and draws the tools and
  /// the selection's handles over it. The left button selects, pulls, moves, turns and resizes
  /// there. Returns whether the pointer is over the view, for your camera to use the other buttons.
  bool drawView(PhysicsWorld& world, const PanelCamera& camera);

  /// `FixedStepper::advance` under the panel's pause, single step and speed. `stepOnce(float dt)`
  /// does the game's tick and steps the world.
  template <class F>
  int advance(PhysicsWorld& world, FixedStepper& stepper, double frameSeconds, F&& stepOnce) {
    const auto step = [&](float dt) {
      noteStep(world);  // so that the timeline begins before the first
      stepOnce(dt);
      noteStep(world);
    };
    if (!paused()) return stepper.advance(frameSeconds * timeScale(), step);
    if (!takeSingleStep()) return 0;
    step(stepper.dt());
    return 1;
  }

  /// For a loop of your own: call it after each step, to feed the timeline, the plots and the event
  /// log. Otherwise they see only the last step of each frame.
  void noteStep(PhysicsWorld& world);

  /// Returns a sink that feeds the panel's log, for `WorldOptions::onDiagnostic`, or to call from
  /// your own. It may outlive the panel.
  std::function<void(const Diagnostic&)> diagnosticSink() const;

  /// The object that the inspector shows, which is the first of `selections`. An object that has
  /// been removed stays selected, and is shown as gone.
  PanelSelection selection() const;
  void select(PanelSelection selection);

  /// Every selected object. The span is valid until the next call that is not const.
  std::span<const PanelSelection> selections() const;
  void selectAll(std::span<const PanelSelection> objects);

  /// Adds a body as the user would, as for a prop that is dropped on your view: it goes into the
  /// level too, gets a name that nothing else has, is selected, and can be undone. Fails as
  /// `addBody` does.
  Result<RigidBody> add(PhysicsWorld& world, const BodyDesc& desc);

  /// These do as the Duplicate and Delete buttons do. Each fails with `InvalidState` if no body,
  /// joint or field is selected.
  Result<> duplicateSelection(PhysicsWorld& world);
  Result<> removeSelection(PhysicsWorld& world);

  /// The layers that the user has chosen, with the selected body highlighted, for `debugDraw`.
  DebugDrawOptions drawOptions() const;

  /// A whole drag is one entry, and undoing it sets only that property. Each returns whether it
  /// changed the world. An entry that the world refuses, as when its object is gone, is dropped,
  /// and the error is shown.
  bool undo(PhysicsWorld& world);
  bool redo(PhysicsWorld& world);

  bool paused() const;
  void setPaused(bool paused);

  /// Whether the user has asked for a single step since the last call.
  bool takeSingleStep();

  /// The simulation speed, where 1 is real time. It is kept from 0.01 to 4.
  float timeScale() const;
  void setTimeScale(float scale);

  /// Returns the timeline's range, which is empty until a step has been noted, and if one step does
  /// not fit the budget.
  std::optional<PanelTimeline> timeline() const;

  /// Pauses, and restores the world as it was at that step or the last one before it that is held,
  /// without rewinding ids. The panel's edits stay, except those of a moving body's pose and
  /// velocity. Later steps are kept until it goes on or is edited. The restore is portable on an
  /// adapter without exact restore. Fails with `InvalidArgument` on a step outside the timeline.
  Result<> scrubTo(PhysicsWorld& world, std::uint64_t step);

  /// Keeps the world as it is now as the level, apart from what the simulation then does to it.
  /// Edits go to both, Stop returns to the level, and Save saves it. `spare` is an empty world on
  /// the same solver, with the same options and field laws, which the panel copies the level into.
  /// It forgets the selection, the undo history and the timeline. Fails as `restoreSnapshot` does.
  Result<> keepLevel(const PhysicsWorld& world, PhysicsWorld spare);

  /// Returns null unless a level is kept.
  const PhysicsWorld* level() const;

  /// Pauses, and makes the world the level again. Fails with `InvalidState` unless a level is kept.
  Result<> stop(PhysicsWorld& world);

  /// Whether there have been edits since the last save.
  bool unsaved() const;

  /// Call it before you reload or close. It calls `then` at once if nothing is unsaved. Otherwise
  /// the panel asks, and a later `draw` calls `then` unless the user cancels. So `then` must not
  /// destroy the world or the panel.
  void confirmLeaving(std::function<void()> then);

  /// The label of the control that was under the pointer in the last frame, such as
  /// "friction", "Undo" or "move x", or empty. For help text, and for tests that drive the panel.
  std::string_view hoveredControl() const;

  /// Forgets the level, the selection, the undo history, the timeline and the logs.
  void clear();

 private:
  std::unique_ptr<detail::panel::Model> model_;
};

}  // namespace keel
