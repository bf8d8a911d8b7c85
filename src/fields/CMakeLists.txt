target_sources(keel_keel PRIVATE
  fields.cpp
  laws.cpp
  noise.cpp
)
