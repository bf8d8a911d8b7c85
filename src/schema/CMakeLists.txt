target_sources(keel_keel PRIVATE check_rows.cpp decoder.cpp encoder.cpp public_values.cpp)
