keel_add_library(net
  # The timeline.
  archives.cpp event_ledger.cpp identities.cpp saved_frame.cpp smoother.cpp timeline.cpp
  timeline_core.cpp
  # Replays of matches.
  match_format.cpp match_player.cpp
  # The session.
  desyncs.cpp following.cpp handshake.cpp input_log.cpp link.cpp packets.cpp receiving.cpp
  seating.cpp sending.cpp session.cpp session_core.cpp simulated_network.cpp transfer.cpp)
target_include_directories(keel_net PRIVATE ${PROJECT_SOURCE_DIR}/src)
keel_include(keel_net xxHash)
target_compile_definitions(keel_net PRIVATE XXH_INLINE_ALL KEEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(keel_net PUBLIC keel::keel)
keel_link(keel_net PRIVATE fmt)
