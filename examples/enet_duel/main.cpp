// Two processes play one game over ENet, with rollback. All of the netcode is in `play`.
//
//   enet_duel host [ADDRESS [PORT]]   binds to 127.0.0.1 and a free port, and prints the port
//   enet_duel join [ADDRESS [PORT]]   connects to 127.0.0.1, and reads the port from its input
//
// So `enet_duel host | enet_duel join` plays on one machine. ENet neither authenticates nor
// encrypts, so give another address only on a network that you trust.
#include <chrono>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "duel.hpp"
#include "open_transport.hpp"

namespace {

namespace net = keel::net;

double secondsSinceLastCall() {
  static auto last = std::chrono::steady_clock::now();
  const auto now = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(now - std::exchange(last, now)).count();
}

bool play(Duel& duel, Transport& transport, int self) {
  auto timeline = *net::Timeline<Input>::create(
      duel.world, {.advance = [&](const net::Frame<Input>& frame) { duel.advance(frame); },
                   .state = [&](net::Archive& archive) { archive("hits", duel.hits); }});
  const net::Address other = 1;
  auto session = *net::Session<Input>::create(
      timeline, {.self = self,
                 .players = {other, other},  // a player's own entry is ignored
                 .send = [&](net::Address, auto packet) { transport.send(packet); }});

  timeline.on<GameOver>([&](const GameOver& over, const net::EventNotice& notice) {
    if (notice.status != net::EventStatus::Confirmed) return;
    std::fprintf(stderr, "the score is %d to %d, with the hash %llx\n", over.hits[0], over.hits[1],
                 static_cast<unsigned long long>(over.hash));
    session.leave();
  });
  while (session.status() != net::SessionStatus::Ended) {
    transport.poll([&](auto packet) { session.receive(other, packet); });
    if (!session.update(secondsSinceLastCall(), [&] { return readPad(self, timeline.frame()); }))
      return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::unique_ptr<Transport> transport = openTransport(words);
  if (!transport) return 2;
  Duel duel;
  return play(duel, *transport, words[0] == "host" ? 0 : 1) ? 0 : 1;
}
