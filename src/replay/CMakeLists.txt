target_sources(keel_keel PRIVATE chunks.cpp cursor.cpp keyframes.cpp player.cpp
  recording.cpp replay.cpp replay_difference.cpp replay_reader.cpp shape_store.cpp stored_step.cpp
  writes.cpp)
