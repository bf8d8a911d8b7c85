# `./dev cross`, which builds this folder's project for another platform and runs its tests there.
# shellcheck shell=bash

cross_packages=(cmake:cmake ninja-build:ninja ccache:ccache googletest libeigen3-dev libxxhash-dev
  nlohmann-json3-dev libtinygltf-dev libcli11-dev)

prepare_windows() {
  install_system_packages g++-mingw-w64-x86-64-posix wine wine64 lld:ld.lld llvm:llvm-ar
  export WINEPREFIX=$root/.deps-wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8
  # Two programs that start together would each set the prefix up.
  [[ -f $WINEPREFIX/system.reg ]] || { wineboot --init && wineserver --wait; } >&2
}

prepare_arm64() { install_system_packages g++-aarch64-linux-gnu qemu-user; }

prepare_web() {
  install_conda_packages "$root/.deps-web" emscripten=4.0.9
  export PATH=$root/.deps-web/bin:$PATH
  have emcc || fail "Emscripten was not found. Install micromamba, mamba or conda, or put emcc on PATH."
}

# Takes a platform, and then --golden to leave out all but the golden game.
command_cross() {
  local platform=${1:-} target=all tests=.
  [[ $platform =~ ^(windows|arm64|web)$ && ${2:---golden} == --golden && $# -le 2 ]] ||
    fail "Usage: ./dev cross windows|arm64|web [--golden]"
  build=$root/build/$platform
  if (($# == 2)); then target=keel_golden tests=^golden; fi

  install_system_packages "${cross_packages[@]}"
  install_debian_sources box2d fmtlib
  "prepare_$platform"
  use_ccache
  cmake -S "$root/tests/cross" -B "$build" -G Ninja --toolchain "$root/tests/cross/$platform.cmake" \
    -DCROSS_SOURCES="$sources" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-Og >&2
  build "$target"
  ctest --test-dir "$build" --parallel "$KEEL_JOBS" --output-on-failure --no-tests=error -R "$tests"
}
