// The panel's tabs.
#pragma once

#include "form.hpp"

namespace keel::detail::panel {

void drawObjects(Form& form);
void drawWorld(Form& form);
void drawMonitor(Form& form);
void drawLogs(Form& form);

}  // namespace keel::detail::panel
