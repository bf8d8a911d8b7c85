target_sources(keel_keel PRIVATE solver_registry.cpp)
