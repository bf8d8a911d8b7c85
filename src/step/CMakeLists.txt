target_sources(keel_keel PRIVATE publish.cpp solve.cpp step.cpp)
