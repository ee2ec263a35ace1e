# For a toolchain that has set `zig_target`. The variable ZIG names the program, unless it is on PATH.
find_program(zig NAMES $ENV{ZIG} zig REQUIRED)
set(CMAKE_CXX_COMPILER "${zig}" c++ -target ${zig_target})
set(CMAKE_C_COMPILER "${zig}" cc -target ${zig_target})
foreach(language IN ITEMS C CXX)
  # Zig would add a sanitizer to an unoptimised build.
  set(CMAKE_${language}_FLAGS_INIT -fno-sanitize=undefined)
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY "\"${zig}\" ar qcs <TARGET> <OBJECTS>")
endforeach()
