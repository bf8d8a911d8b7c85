target_sources(keel_keel PRIVATE general_rows.cpp rows.cpp)
