target_sources(keel_keel PRIVATE checksum.cpp)
