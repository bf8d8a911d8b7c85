target_sources(keel_keel PRIVATE batches.cpp casts.cpp distances.cpp filtered_sink.cpp overlaps.cpp)
