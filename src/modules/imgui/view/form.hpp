// Labelled controls for each kind of value, which know the world's dimension, units and limits.
//
// Each control returns whether the user changed the value. Labels are literals of the panel's own.
// A game's text is never given to ImGui as a label or a format.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "../model.hpp"

namespace keel::detail::panel {

/// How a number is dragged. Typed values are not clamped: the world judges them.
struct Drag {
  float step{0.01F};  ///< The least change for one pixel of dragging.
  float low{-kInfinity}, high{kInfinity};
  float displayScale{1};
  const char* format{"%.4g"};
};

inline constexpr Drag kDegrees{.step = 0.5F, .displayScale = 180 / kPi, .format = "%.1f\xC2\xB0"};

struct Choice {
  std::string name;
  std::string unavailable{};  ///< Why the choice cannot be made, or empty.
};

void text(std::string_view shown);
void wrappedText(std::string_view shown, ImVec4 color);
void tooltip(std::string_view shown);

/// Draws a row of a list. The caller gives each row its own `PushID`.
bool selectableText(std::string_view shown, bool selected, bool enabled = true);

inline const ImVec4 kErrorColor{1, 0.45F, 0.4F, 1};
inline const ImVec4 kWarningColor{1, 0.8F, 0.35F, 1};

/// While an Unavailable exists, controls are disabled if there is a reason, which is then their
/// tooltip.
class Unavailable {
 public:
  explicit Unavailable(std::string reason);
  Unavailable(const Unavailable&) = delete;
  Unavailable& operator=(const Unavailable&) = delete;
  ~Unavailable();

 private:
  std::string reason_;
};

class Form {
 public:
  Form(Model& panel, PhysicsWorld& edited);

  /// A label, with room beside it for controls.
  class Row {
   public:
    Row(Form& form, const char* label);
    Row(const Row&) = delete;
    Row& operator=(const Row&) = delete;
    ~Row();

   private:
    Form& form_;
    const char* label_;
  };

  /// Gives the last item a name for `TuningPanel::hoveredControl`.
  void name(const char* label);
  bool button(const char* label, bool enabled = true);
  void fact(const char* label, std::string_view value);

  /// Draws a button that selects the object.
  void link(const char* label, PanelSelection object);

  bool edit(const char* label, bool& value);
  bool edit(const char* label, std::string& value);
  bool edit(const char* label, std::uint64_t& value);
  bool edit(const char* label, float& value, const Drag& drag);
  bool edit(const char* label, Vec3& value, const Drag& drag);
  bool edit(const char* label, Quat& value);
  bool edit(const char* label, Pose& value);
  bool edit(const char* label, Filter& value);
  bool editBits(const char* label, std::uint64_t& value);
  bool editSpin(const char* label, Vec3& value, const Drag& drag);
  bool editLocks(const char* label, AxisLocks& value, bool turning);
  bool editText(const char* hint, std::string& value);
  bool choose(const char* label, std::size_t& index, std::span<const Choice> choices);

  // While an optional value is omitted, its control shows `otherwise` and `why`, such as "derived".
  bool edit(const char* label, std::optional<float>& value, float otherwise, const char* why,
            const Drag& drag);
  bool edit(const char* label, std::optional<Vec3>& value, Vec3 otherwise, const char* why,
            const Drag& drag);
  bool edit(const char* label, std::optional<Mat3>& value, const Mat3& otherwise, const char* why);

  /// Indents, and keeps the labels inside apart from those outside.
  struct Nested {
    explicit Nested(const char* label);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested();
  };

  /// Returns the reason for an `Unavailable` control, or an empty string if the adapter `has` what
  /// it needs.
  std::string unless(bool has, std::string_view what) const;

  Model& model;
  PhysicsWorld& world;
  const Capabilities& can;
  const bool planar;
  const float meter, kilogram, unitDensity;  ///< One SI unit of each, in game units.
  const Drag distance, size;

 private:
  bool numbers(std::span<float> values, const Drag& drag);
  bool vector(Vec3& value, const Drag& drag);

  template <class T, class F>
  bool authored(const char* label, std::optional<T>& value, T otherwise, const char* why,
                F&& editValue);

  float labelEnd_;
};

std::string numberText(double value);

bool isKeyPressed(ImGuiKey key);
void useToolKeys(Model& model);

/// Acts on undo, delete and the like, once in a frame, if the current window has the focus.
void useEditingKeys(Model& model, PhysicsWorld& world);

void drawPlots(Form& form);

// The panel's tabs, each of which fills a form.
void drawObjects(Form& form);
void drawWorld(Form& form);
void drawMonitor(Form& form);
void drawLogs(Form& form);

}  // namespace keel::detail::panel
