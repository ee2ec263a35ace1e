# What Assay's folder inherits as a part of a user's build. It keeps all that may change the ABI, and
# drops what is meant for the user's own code and would break Assay's.

# The start of a macro that configures the user's copy of one of our dependencies.
set(_assay_foreign_macro "(FMT|JSON|NLOHMANN|CLI11|PUGIXML|PCRE2|CPPHTTPLIB)_")

# Sets <result> to options that have the <folders>, a generator expression, searched last: there they
# hide no header of ours or of a dependency, and still serve an -include.
function(_assay_search_last result folders)
  set(flag -idirafter)
  if(MSVC)
    set(flag -external:I)
  endif()
  set(options "${flag}$<JOIN:${folders},$<SEMICOLON>${flag}>")
  set(${result} "$<FILTER:${options},INCLUDE,${flag}.>" PARENT_SCOPE)
endfunction()

function(_assay_filter_inherited_settings)
  # The assay binary has no static copies of its libraries to count on, and none of the user's
  # wrappers.
  set(unwanted "--?static(-pie)?|(-Wl,|LINKER:)--?wrap[=,][^ >]*|-D ?${_assay_foreign_macro}[^ >\"']*")
  foreach(configuration IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    foreach(flags IN ITEMS C_FLAGS CXX_FLAGS EXE_LINKER_FLAGS)
      string(JOIN _ variable CMAKE ${flags} ${configuration})
      string(TOUPPER ${variable} variable)
      while(" ${${variable}} " MATCHES "^(.*) (${unwanted}) ")
        string(REPLACE " ${CMAKE_MATCH_2} " " " ${variable} " ${${variable}} ")
        set(${variable} "${${variable}}" PARENT_SCOPE)
      endwhile()
    endforeach()
  endforeach()
  foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS LINK_LIBRARIES)
    get_directory_property(items ${property})
    list(FILTER items EXCLUDE REGEX "^(${unwanted})$")
    if(property STREQUAL "COMPILE_DEFINITIONS")
      list(FILTER items EXCLUDE REGEX "^${_assay_foreign_macro}[^>]*$")
    endif()
    set_property(DIRECTORY PROPERTY ${property} "${items}")
  endforeach()

  get_directory_property(folders INCLUDE_DIRECTORIES)
  set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")
  add_library(assay_host_headers INTERFACE IMPORTED)
  target_include_directories(assay_host_headers INTERFACE ${folders})
  _assay_search_last(headers "$<TARGET_PROPERTY:assay_host_headers,INTERFACE_INCLUDE_DIRECTORIES>")
  add_compile_options("${headers}")

  # The binary runs from the build folder.
  foreach(setting IN ITEMS BUILD_WITH_INSTALL_RPATH SKIP_BUILD_RPATH LINK_WHAT_YOU_USE
                           LINK_SEARCH_START_STATIC LINK_SEARCH_END_STATIC)
    set(CMAKE_${setting} OFF PARENT_SCOPE)
  endforeach()
endfunction()

# The same for the user's link_libraries(), which a new <target> starts with.
function(_assay_filter_inherited_libraries target)
  _assay_take_inherited_options(${target})
  _assay_search_last(headers "${folders}")
  target_compile_options(${target} PRIVATE "${headers}")
  target_compile_definitions(${target} PRIVATE "$<FILTER:${definitions},EXCLUDE,^${_assay_foreign_macro}>")
endfunction()
