// Plays the cave in a window: two at one keyboard, or one at each of two programs.
#include <GLFW/glfw3.h>

#include "../../enet_duel/open_transport.hpp"
#include "../screen.hpp"
#include "match.hpp"

namespace games {
namespace {

void drawLevel(Cave& cave) {
  const keel::Collider collider = cave.world.collider(cave.level.map);
  const keel::ColliderDesc desc = collider.desc();
  const keel::TileMap& map = *desc.shape.as<keel::TileMap>();
  const keel::Aabb& pool = CaveLevel::kPool;
  glColor3ub(28, 62, 104);
  glRectf(pool.low.x, pool.low.y, pool.high.x, pool.high.y);
  glBegin(GL_QUADS);
  for (std::uint32_t row = 0; row < map.rows; ++row) {
    for (std::uint32_t column = 0; column < map.columns; ++column) {
      const std::uint8_t tile = collider.tile({column, row});
      if (tile == CaveLevel::Air || tile == CaveLevel::Deck) continue;
      const keel::TileKind& kind = map.kinds[tile - 1U];
      const float left = static_cast<float>(column) * kTile;
      const float bottom = static_cast<float>(row + 1) * kTile;
      tile >= CaveLevel::Dirt ? glColor3ub(122, 84, 52) : glColor3ub(52, 60, 74);
      glVertex2f(left, bottom);
      glVertex2f(left + kTile, bottom);
      glVertex2f(left + kTile, bottom - kind.end * kTile);
      glVertex2f(left, bottom - kind.start * kTile);
    }
  }
  glEnd();
}

void show(Screen& screen, Cave& cave, keel::Vec3 focus, const char* help) {
  screen.endFrame(cave.world, {.focus = {focus.x, 7 * kTile},
                               .halfHeight = 10 * kTile,
                               .goals = cave.goals(),
                               .help = help,
                               .drawBackground = [&cave] { drawLevel(cave); }});
}

keel::Vec3 placeOf(Cave& cave, std::size_t seat) {
  return cave.world.body(cave.level.heroes[seat]).position();
}

bool playAtOneKeyboard(Screen& screen) {
  LocalMatch match;
  Cave& cave = match.caves[0];
  while (!screen.isDone()) {
    if (!match.update(screen.beginFrame(),
                      [&](std::size_t seat) { return screen.read(seat, seat); }))
      return false;
    show(screen, cave, (placeOf(cave, 0) + placeOf(cave, 1)) / 2,
         "WASD, Space and E; or the arrows,\nRight Shift and Enter. Up holds the rope.");
  }
  return true;
}

bool playOverNetwork(Screen& screen, Transport& transport, std::size_t seat) {
  constexpr keel::net::Address kOther = 1;
  Cave cave;
  keel::net::Timeline<Buttons> timeline = cave.start();
  auto session = *keel::net::Session<Buttons>::create(
      timeline, {.self = static_cast<int>(seat),
                 .players = {kOther, kOther},
                 .send = [&](keel::net::Address, auto packet) { transport.send(packet); }});
  while (!screen.isDone()) {
    transport.poll([&](auto packet) { session.receive(kOther, packet); });
    if (!session.update(screen.beginFrame(), [&] { return screen.read(seat, 0); })) return false;
    show(screen, cave, placeOf(cave, seat),
         timeline.frame() == 0
             ? "Waiting for the other player"
             : "WASD moves, Space jumps, and E digs\nor strikes. W holds the rope.");
  }
  return true;
}

}  // namespace
}  // namespace games

int main(int argc, char** argv) {
  std::vector<std::string> words;
  games::Screen screen;
  if (const std::optional<int> status = screen.open("cave", argc, argv, &words)) return *status;
  if (words.empty()) return games::playAtOneKeyboard(screen) ? screen.close() : 1;

  const std::unique_ptr<Transport> transport = openTransport(words);
  if (!transport) return 2;
  return games::playOverNetwork(screen, *transport, words[0] == "host" ? 0 : 1) ? screen.close()
                                                                                : 1;
}
