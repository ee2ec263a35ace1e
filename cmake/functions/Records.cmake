# What CMake tells the assay binary: records of a key and a value, in a file for each suite (one
# declaration of tests) and one for the project, whose id is `@project`. The format is described in
# assay/supervisor/records.hpp. The files are written when configuring ends.

# _assay_record(<id> <key> [<value>...])
# A record for each value, which may be packed and may hold generator expressions.
function(_assay_record id key)
  string(ASCII 31 is)
  string(ASCII 30 10 end)
  foreach(value IN LISTS ARGN)
    if(value MATCHES "^\\$<.*>$" AND NOT value MATCHES "^\\$<TARGET_FILE")
      set_property(GLOBAL APPEND_STRING PROPERTY _ASSAY_RECORDS_${id} "${key}*${is}${value}${end}")
    else()
      set_property(GLOBAL APPEND_STRING PROPERTY _ASSAY_RECORDS_${id} "${key}${is}${value}${end}")
    endif()
  endforeach()
endfunction()

# _assay_record_pairs(<id> <key> = <value> [<key> = <value>]...)
# For the records that every declaration has, as a call for each would slow a large project down. A
# value has no ";" of its own, and a key ends in "*" where its value is to be taken as a list.
function(_assay_record_pairs id)
  string(ASCII 31 is)
  string(ASCII 30 10 end)
  string(REPLACE ";=;" "${is}" text "${ARGN}")
  string(REPLACE ";" "${end}" text "${text};")
  set_property(GLOBAL APPEND_STRING PROPERTY _ASSAY_RECORDS_${id} "${text}")
endfunction()

# Writes the records of <id> to <file>, and then the text <more>.
function(_assay_write_records id file more)
  get_property(text GLOBAL PROPERTY _ASSAY_RECORDS_${id})
  _assay_unpack(text "${text}")
  file(GENERATE OUTPUT "${file}" CONTENT "${text}${more}")
endfunction()

# Sets <result> to the configurations of a multi-config build, the default first, or to nothing.
function(_assay_configurations result)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configurations "")
  if(multi_config)
    set(configurations ${CMAKE_DEFAULT_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  endif()
  set(${result} "${configurations}" PARENT_SCOPE)
endfunction()

# The folder for Assay's own files in this build. It may hold a generator expression.
function(_assay_state_dir result)
  _assay_configurations(configurations)
  if(configurations)
    set(${result} "${CMAKE_BINARY_DIR}/.assay/$<CONFIG>" PARENT_SCOPE)
  else()
    set(${result} "${CMAKE_BINARY_DIR}/.assay" PARENT_SCOPE)
  endif()
endfunction()
