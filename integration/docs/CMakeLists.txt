# The ```cpp blocks of the README and of each page in docs/, joined into one source, compiled and run as the
# integration tests docs_<page>. A block fenced ```cpp fragment is left out.
#
# A page that needs more than Assay has a file <page>.cmake here, which may declare targets and sets
# `keywords` to further keywords of assay_add_integration_tests.

# Sets <result> to the page's code, with #line marks so that errors point into the page.
function(_assay_code_of_page page result)
  file(READ "${page}" rest)
  set(code "")
  set(line 1)
  while(TRUE)
    string(FIND "${rest}" "\n```cpp\n" start)
    if(start EQUAL -1)
      break()
    endif()
    math(EXPR start "${start} + 8")
    string(SUBSTRING "${rest}" 0 ${start} passed)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(REGEX REPLACE "[^\n]+" "" line_ends "${passed}")
    string(LENGTH "${line_ends}" count)
    math(EXPR line "${line} + ${count}")
    string(FIND "${rest}" "\n```" end)
    if(end EQUAL -1)
      message(FATAL_ERROR "${page}:${line}: this block of code is never closed")
    endif()
    string(SUBSTRING "${rest}" 0 ${end} block)
    string(APPEND code "#line ${line} \"${page}\"\n${block}\n")
  endwhile()
  set(${result} "${code}" PARENT_SCOPE)
endfunction()

function(_assay_test_page page)
  _assay_code_of_page("${page}" code)
  if(code STREQUAL "")
    return()
  endif()
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}/docs" "${page}")
  string(REGEX REPLACE "^\\.\\./|\\.md$" "" name "${name}")
  string(MAKE_C_IDENTIFIER "${name}" name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@code@" @ONLY)

  set(keywords EXECUTABLES assay_cli)
  include("${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake" OPTIONAL)
  if(code MATCHES "<assay/faults.hpp>")
    list(APPEND keywords FAULT_HOOKS)
  endif()
  assay_add_integration_tests(docs_${name} SOURCES "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp"
                              LABELS docs ${keywords})
  _assay_own_test(docs_${name})
  target_compile_options(docs_${name} PRIVATE -Wno-unused -Wno-unused-parameter)
endfunction()

_assay_glob(pages "${PROJECT_SOURCE_DIR}/docs/*.md")
list(APPEND pages "${PROJECT_SOURCE_DIR}/README.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  _assay_test_page("${page}")
endforeach()
