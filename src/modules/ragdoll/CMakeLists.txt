target_sources(keel_keel PRIVATE ragdoll.cpp)
