target_sources(keel_keel PRIVATE decoder.cpp encoder.cpp)
