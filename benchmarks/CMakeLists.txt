# Each folder here declares a target bench-<folder>, which builds and runs its benchmarks and prints
# the results. `./dev bench` builds those targets, one after another.
_assay_add_subdirectories(*)
