set(keywords LIBRARIES docs_words EXECUTABLES trim_lines)
