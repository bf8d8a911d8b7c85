target_sources(keel_keel PRIVATE muscles.cpp ragdoll.cpp)
