target_sources(keel_keel PRIVATE chunks.cpp player.cpp recording.cpp replay.cpp
  replay_difference.cpp writes.cpp)
