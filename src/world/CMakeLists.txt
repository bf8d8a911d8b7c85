target_sources(keel_keel PRIVATE cooking.cpp game_code.cpp gravity.cpp lifetime.cpp options.cpp
  origin.cpp)
