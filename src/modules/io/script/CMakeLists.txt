target_sources(keel_io PRIVATE acting.cpp conditions.cpp judging.cpp junit.cpp reading.cpp script.cpp)
