// Plays the yard in a window.
#include <GLFW/glfw3.h>

#include "../screen.hpp"
#include "yard.hpp"

namespace {

void drawRiver() {
  using Level = games::YardLevel;
  glEnable(GL_DEPTH_TEST);
  glColor3ub(28, 62, 104);
  glBegin(GL_TRIANGLE_STRIP);
  for (const float z : {-20.0F, 20.0F}) {
    for (const float side : {-Level::kBankWidth, Level::kBankWidth})
      glVertex3f(Level::kRiverX + side, Level::kWaterLevel, z);
  }
  glEnd();
  glDisable(GL_DEPTH_TEST);
}

}  // namespace

int main(int argc, char** argv) {
  games::Screen screen;
  if (const std::optional<int> status = screen.open("yard", argc, argv)) return *status;

  games::Yard yard;
  for (double owed = 0; !screen.isDone();) {
    for (owed += screen.beginFrame(); owed >= games::Yard::kDt; owed -= games::Yard::kDt)
      yard.advance(screen.read(0, 0));
    screen.endFrame(yard.world, {.focus = yard.avatar().position(),
                                 .halfHeight = 7,
                                 .goals = yard.goals(),
                                 .help = "WASD moves, Space jumps or brakes,\n"
                                         "and E works the door or the car.",
                                 .drawBackground = drawRiver});
  }
  return screen.close();
}
