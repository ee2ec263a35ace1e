# Questions about the user's folders and targets.

function(_assay_all_folders result)
  set(folders "")
  set(queue "${CMAKE_SOURCE_DIR}")
  while(NOT queue STREQUAL "")
    list(POP_FRONT queue folder)
    list(APPEND folders "${folder}")
    get_property(below DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
    list(APPEND queue ${below})
  endwhile()
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Sets <result> to the TYPE of the target <name>, or to nothing where no such target is visible.
function(_assay_type_of result name)
  set(type "")
  if(TARGET "${name}")
    get_target_property(type ${name} TYPE)
  endif()
  set(${result} "${type}" PARENT_SCOPE)
endfunction()

# Leaves in the list <variable> only the names of targets that this folder can see.
function(_assay_keep_visible variable)
  set(visible "")
  foreach(name IN LISTS ${variable})
    if(TARGET "${name}")
      list(APPEND visible ${name})
    endif()
  endforeach()
  set(${variable} "${visible}" PARENT_SCOPE)
endfunction()

# Sets <result> to the targets that the link <property> of <target> leads to, as far as is known by
# now. Each library is looked into once, however many tests link it.
function(_assay_follow_links result target property)
  get_property(libraries TARGET ${target} PROPERTY ${property})
  list(TRANSFORM libraries REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2")
  set(found "")
  foreach(library IN LISTS libraries)
    if(NOT TARGET "${library}")
      continue()
    endif()
    get_property(seen GLOBAL PROPERTY _ASSAY_BEHIND_${library} SET)
    if(NOT seen)
      set_property(GLOBAL PROPERTY _ASSAY_BEHIND_${library} "") # Ends a cycle of libraries.
      _assay_follow_links(behind ${library} INTERFACE_LINK_LIBRARIES)
      set_property(GLOBAL PROPERTY _ASSAY_BEHIND_${library} "${behind}")
    endif()
    get_property(behind GLOBAL PROPERTY _ASSAY_BEHIND_${library})
    list(APPEND found ${library} ${behind})
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Sets <result> to the targets that <target> links, directly or not, and that this folder can see.
function(_assay_linked_targets result target)
  _assay_follow_links(linked ${target} LINK_LIBRARIES)
  _assay_keep_visible(linked)
  set(${result} "${linked}" PARENT_SCOPE)
endfunction()

# Sets <result> to the visible targets whose files <text> names, as in $<TARGET_FILE_DIR:tool>.
function(_assay_targets_named_in result text)
  string(REGEX MATCHALL "\\$<TARGET_[A-Z_]*FILE[A-Z_]*:[^$<>]+>" names "${text}")
  list(TRANSFORM names REPLACE "^[^:]*:(.*)>$" "\\1")
  list(REMOVE_DUPLICATES names)
  _assay_keep_visible(names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()
