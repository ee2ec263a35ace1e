_assay_add_subdirectories(*)
