// Opens a transport as a command line asks.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <span>
#include <sstream>
#include <string>

#include "transport.hpp"

/// The words are `host` or `join`, and then perhaps an address and a port. On failure it prints
/// why, and returns null.
inline std::unique_ptr<Transport> openTransport(std::span<const std::string> words) {
  const auto fail = [](const char* reason) {
    std::fprintf(stderr, "error: %s\n", reason);
    return nullptr;
  };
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
  auto transport = std::make_unique<Transport>(hosts ? given : own, hosts ? nullptr : &given);
  if (!transport->isOpen()) return fail("the address and port could not be bound");
  if (hosts) std::cout << transport->port() << '\n' << std::flush;
  return transport;
}
