# The check-changed target. Each suite has a build edge from its inputs to a listing of them; the
# assay binary writes that listing with a depfile for the inputs that only it can find, and later
# runs the suites whose listing is not the one that they last passed with.
#
# CMake has each edge name every test, to wait for it. So that a build file does not grow with the
# square of the suites, they share 16 edges.

# Records, as a `library` of the suite, the libraries that it names and what its targets were given
# with add_dependencies, such as a plugin. Sets <result> to the files of all these targets.
function(_assay_record_libraries result id)
  get_property(queue GLOBAL PROPERTY _ASSAY_NEEDS_${id})
  get_property(records GLOBAL PROPERTY _ASSAY_RECORDS_${id})
  set(seen Assay::cli assay_cli)
  set(files "")
  while(NOT "${queue}" STREQUAL "")
    list(POP_FRONT queue target)
    if(target IN_LIST seen OR NOT TARGET ${target})
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      list(APPEND files "$<TARGET_FILE:${target}>")
      string(FIND "${records}" "$<TARGET_FILE:${target}>" named_at)
      if(named_at EQUAL -1 OR NOT type STREQUAL "EXECUTABLE")
        _assay_record(${id} library "$<TARGET_FILE:${target}>")
      endif()
    endif()
    get_property(more TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    list(APPEND queue ${more})
  endwhile()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

function(_assay_add_check_changed)
  _assay_state_dir(state_dir)
  get_property(suites GLOBAL PROPERTY _ASSAY_SUITES)
  set(edges "")
  set(edge 0)
  foreach(id IN LISTS suites)
    math(EXPR edge "${edge} % 16 + 1")
    if(NOT edge IN_LIST edges)
      list(APPEND edges ${edge})
      unset(declarations_${edge})
      unset(built_${edge})
    endif()
    get_property(declaration GLOBAL PROPERTY _ASSAY_FILE_${id})
    _assay_record_libraries(built ${id})
    list(APPEND declarations_${edge} "${declaration}")
    list(APPEND built_${edge} ${built})
  endforeach()
  set(stamps "")
  foreach(edge IN LISTS edges)
    set(stamp "${state_dir}/changed/${edge}.stamp")
    add_custom_command(
      OUTPUT "${stamp}"
      COMMAND Assay::cli inputs "${stamp}" ${declarations_${edge}}
      DEPENDS ${declarations_${edge}} ${built_${edge}}
      DEPFILE "${stamp}.d"
      COMMENT "Listing the inputs of tests"
      VERBATIM)
    list(APPEND stamps "${stamp}")
  endforeach()
  add_custom_target(assay-inputs DEPENDS ${stamps})
  set_target_properties(assay-inputs PROPERTIES FOLDER Assay)
  add_dependencies(assay-inputs assay-tests)

  _assay_add_command_target(check-changed changed)
  get_property(foreign_needs GLOBAL PROPERTY _ASSAY_FOREIGN_NEEDS)
  add_dependencies(assay-check-changed assay-inputs ${foreign_needs})
endfunction()
