target_sources(keel_keel PRIVATE past_space.cpp rehearsal.cpp)
