// Emscripten gives a program no environment, and GoogleTest takes its shard from there.
Module.preRun = [() => Object.assign(ENV, process.env)];
