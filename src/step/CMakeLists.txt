target_sources(keel_keel PRIVATE publish.cpp step.cpp)
