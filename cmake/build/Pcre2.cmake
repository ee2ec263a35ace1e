# Builds a downloaded PCRE2 the way its NON-AUTOTOOLS-BUILD file describes, with `assay_` before
# every symbol, so that it can share an executable with the user's own copy.

function(_assay_build_pcre2 source)
  set(made "${CMAKE_CURRENT_BINARY_DIR}/pcre2")
  configure_file("${source}/src/config.h.generic" "${made}/private/config.h" COPYONLY)
  configure_file("${source}/src/pcre2_chartables.c.dist" "${made}/pcre2_chartables.c" COPYONLY)

  # Most symbols are declared as PCRE2_SUFFIX(name_), which appends the width of a code unit.
  file(READ "${source}/src/pcre2.h.generic" public)
  file(READ "${source}/src/pcre2_internal.h" internal)
  string(REGEX MATCHALL "PCRE2_SUFFIX\\(_?pcre2_[A-Za-z0-9_]+\\)" symbols "${public}${internal}")
  list(TRANSFORM symbols REPLACE "PCRE2_SUFFIX\\((.*)\\)" "\\18")
  foreach(table IN ITEMS 1 1_size 2 3 4)
    list(APPEND symbols _pcre2_utf8_table${table})
  endforeach()
  list(TRANSFORM symbols REPLACE ".+" "#define \\0 assay_\\0\n")
  list(JOIN symbols "" renames)
  file(CONFIGURE OUTPUT "${made}/pcre2.h" CONTENT "#ifndef PCRE2_STATIC\n#define PCRE2_STATIC\n#endif\n@renames@@public@" @ONLY)

  _assay_glob(sources "${source}/src/pcre2_*.c")
  list(FILTER sources EXCLUDE REGEX
       "_(chartables|dftables|fuzzsupport|jit_match|jit_misc|jit_test|printint|ucptables)\\.c$")
  _assay_build_dependency(pcre2 ${sources} "${made}/pcre2_chartables.c")
  target_include_directories(assay_built_pcre2 PRIVATE "${made}" "${made}/private" "${source}/src")
  target_compile_definitions(assay_built_pcre2 PRIVATE PCRE2_STATIC= HAVE_CONFIG_H HAVE_MEMMOVE SUPPORT_UNICODE
                                                       PCRE2_CODE_UNIT_WIDTH=8)
  _assay_dependency_headers(pcre2 "${made}")
endfunction()
