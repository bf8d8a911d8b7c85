// Two processes play one game over ENet, with rollback. All of the netcode is in `play`.
//
//   enet_duel host [ADDRESS [PORT]]   binds to 127.0.0.1 and a free port, and prints the port
//   enet_duel join [ADDRESS [PORT]]   connects to 127.0.0.1, and reads the port from its input
//
// So `enet_duel host | enet_duel join` plays on one machine. ENet neither authenticates nor
// encrypts, so give another address only on a network that you trust.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "duel.hpp"
#include "transport.hpp"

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

int fail(const char* reason) {
  std::fprintf(stderr, "enet_duel: %s\n", reason);
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || words.size() > 3 || (words[0] != "host" && words[0] != "join"))
    return fail("say `host` or `join`, and then perhaps an IPv4 address and a port");
  if (enet_initialize() != 0) return fail("ENet could not start");
  std::atexit(enet_deinitialize);

  const bool hosts = words[0] == "host";
  ENetAddress loopback{};
  enet_address_set_host_ip(&loopback, "127.0.0.1");
  ENetAddress given = loopback;
  if (words.size() > 1 && enet_address_set_host_ip(&given, words[1].c_str()) != 0)
    return fail("the address must be four numbers, such as 127.0.0.1");
  std::string portText = words.size() > 2 ? words[2] : "0";
  if (!hosts && words.size() < 3) std::getline(std::cin, portText);
  int port = 0;
  if (!(std::istringstream(portText) >> port) || port < (hosts ? 0 : 1) || port > UINT16_MAX)
    return fail("the port must be a number from 1 to 65535");
  given.port = static_cast<std::uint16_t>(port);

  const ENetAddress own = given.host == loopback.host ? loopback : ENetAddress{ENET_HOST_ANY, 0};
  Transport transport(hosts ? given : own, hosts ? nullptr : &given);
  if (!transport.isOpen()) return fail("the address and port could not be bound");
  if (hosts) std::cout << transport.port() << '\n' << std::flush;

  Duel duel;
  return play(duel, transport, hosts ? 0 : 1) ? 0 : 1;
}
