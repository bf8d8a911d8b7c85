// The fixture for tests that stand between the core and a real adapter.
#pragma once

#include "conformance/fixture.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel::conformance {

class TappedTest : public WorldTest {
 protected:
  std::unique_ptr<SolverAdapter> makeAdapter() override {
    return std::make_unique<ForwardingAdapter>(WorldTest::makeAdapter(), tap);
  }

  /// Replaces the world with one whose adapter declares less, or something else.
  void openDeclaring(std::function<void(Capabilities&)> edit, const WorldOptions& options = {}) {
    tap->editCapabilities = std::move(edit);
    open(options);
  }

  const std::shared_ptr<Tap> tap{std::make_shared<Tap>()};
};

}  // namespace keel::conformance
