// All of the `net` component: link keel::net.
#pragma once

#include "keel/net/archive.hpp"
#include "keel/net/character_predictor.hpp"
#include "keel/net/game.hpp"
#include "keel/net/match_player.hpp"
#include "keel/net/session.hpp"
#include "keel/net/simulated_network.hpp"
#include "keel/net/timeline.hpp"
