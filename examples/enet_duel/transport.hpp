// Datagrams to and from one other program, over ENet.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <span>

class Transport {
 public:
  /// Binds to `own`. With `other` it connects there, and otherwise it takes the first who connects.
  Transport(const ENetAddress& own, const ENetAddress* other)
      : host_(enet_host_create(&own, 1, 1, 0, 0)) {
    if (host_ != nullptr && other != nullptr) enet_host_connect(host_, other, 1, 0);
  }

  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  ~Transport() {
    if (host_ != nullptr) enet_host_destroy(host_);
  }

  bool isOpen() const { return host_ != nullptr; }
  std::uint16_t port() const { return host_->address.port; }

  /// Keel repeats and orders what it needs to, so ENet is asked to do neither.
  void send(std::span<const std::byte> bytes) {
    enet_host_broadcast(
        host_, 0, enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED));
    enet_host_flush(host_);
  }

  /// Waits up to 4 ms for a datagram, and calls `take` with each that has come.
  template <class F>
  void poll(F&& take) {
    ENetEvent event{};
    for (enet_uint32 wait = 4; enet_host_service(host_, &event, wait) > 0; wait = 0) {
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      take(std::as_bytes(std::span(event.packet->data, event.packet->dataLength)));
      enet_packet_destroy(event.packet);
    }
  }

 private:
  ENetHost* host_;
};
