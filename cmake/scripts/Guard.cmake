# Read by ctest after each folder's .assay-tests.cmake. That one is in the build folder, where a power
# cut may have emptied it, and the folder's tests would then be left out without a word.
if(NOT _assay_folder_was_read)
  message(FATAL_ERROR "Assay: a file .assay-tests.cmake in this build is damaged. Run cmake again.")
endif()
unset(_assay_folder_was_read)
