# Linking the hooks for fault injection into an executable; docs/faults.md is their manual.

# The hooks stand in front of the C library's functions, which only the dynamic loader can arrange.
# The linker would refuse too, but in words that do not name the cause.
function(_assay_refuse_static_hooks target)
  _assay_flags_of(flags ${target})
  if(";${flags};" MATCHES "[; ](--?static(-pie)?)[; ]")
    message(SEND_ERROR "Assay: \"${target}\" is linked with ${CMAKE_MATCH_1}, but fault hooks need "
                       "the C library linked dynamically. Build it without that flag, or without "
                       "the hooks. -static-libstdc++ and -static-libgcc do work.")
  endif()
endfunction()

# assay_enable_fault_hooks(<target>)
# Links the hooks and <assay/faults.hpp> into an executable, and defines ASSAY_FAULT_HOOKS in its
# sources. It needs no GoogleTest, and arms nothing.
function(assay_enable_fault_hooks target)
  if(ARGC GREATER 1)
    message(FATAL_ERROR "assay_enable_fault_hooks takes one target. Call it once for each.")
  endif()
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "assay_enable_fault_hooks: there is no target \"${target}\". "
                        "Call it after add_executable.")
  endif()
  get_target_property(type "${target}" TYPE)
  get_target_property(imported "${target}" IMPORTED)
  if(imported OR NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "assay_enable_fault_hooks: \"${target}\" is not an executable that this "
                        "project builds. Enable the hooks on the executable; they then see the "
                        "calls of every library that it loads.")
  endif()
  if(NOT TARGET Assay::fault_hooks)
    get_property(reason GLOBAL PROPERTY _ASSAY_UNSUPERVISED)
    if(NOT reason)
      set(reason "they need Linux with the GNU C library")
      set_property(TARGET "${target}" APPEND PROPERTY LINK_LIBRARIES Assay::faults)
      set_property(TARGET "${target}" APPEND PROPERTY COMPILE_FEATURES cxx_std_20)
    endif()
    message(STATUS "Assay: \"${target}\" gets no fault hooks, as ${reason}")
    return()
  endif()
  # The property, since target_link_libraries refuses a mix of its plain and keyword forms.
  set_property(TARGET "${target}" APPEND PROPERTY LINK_LIBRARIES -Wl,--whole-archive Assay::fault_hooks
                                                  -Wl,--no-whole-archive)
  # At the end, since flags may follow. EVAL fixes the argument now.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY \"\${CMAKE_SOURCE_DIR}\"
                                           CALL _assay_refuse_static_hooks [[${target}]])")
endfunction()
