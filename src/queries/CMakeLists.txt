target_sources(keel_keel PRIVATE casts.cpp filtered_sink.cpp overlaps.cpp)
