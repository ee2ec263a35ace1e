# cmake -DFOLDER=<folder> -DOUTPUT=<source> -P Embed.cmake
# Writes the functions of harness/src/report/page.hpp, which give the files of the HTML page.

set(body body.html)
set(style page.css)
set(script basics.js address.js outcome.js search.js explorer.js timeline.js timeline_input.js
           sources.js summary.js)

set(source "#include <string_view>\nnamespace assay::detail {\n")
foreach(part IN ITEMS body style script)
  string(APPEND source "std::string_view page_${part}() {\n  static constexpr char text[] = {\n")
  foreach(name IN LISTS ${part})
    # As numbers, which no compiler's character set or limit on a literal's length can change.
    file(READ "${FOLDER}/${name}" digits HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," items "${digits}")
    string(APPEND source "${items}\n")
  endforeach()
  string(APPEND source "  };\n  return {text, sizeof text};\n}\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}}\n")
