# Picks the adapter for the Box2D that find_package finds. The two major versions share a package
# name, a header and most of their type names, so a build can have only one.
#
# Sets KEEL_BOX2D_ADAPTER to box2d or box2d3, and KEEL_BOX2D_PACKAGE to what that adapter needs.

find_package(box2d QUIET)
set(KEEL_BOX2D_ADAPTER box2d)
set(KEEL_BOX2D_PACKAGE "box2d 2.4.1")
if(box2d_VERSION VERSION_GREATER_EQUAL 3)
  set(KEEL_BOX2D_ADAPTER box2d3)
  set(KEEL_BOX2D_PACKAGE "box2d 3.1.1...<3.2")
endif()
