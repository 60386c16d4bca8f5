find_package(Eigen3 3.4 CONFIG REQUIRED GLOBAL)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

target_sources(
  forage_engine
  PRIVATE census.cpp classify.cpp cross_validation.cpp distance_table.cpp geometry.cpp layout.cpp
          neighbors.cpp page.cpp procrustes.cpp queries.cpp rounds.cpp scaling.cpp scorecard.cpp
          screen.cpp screen_kernel.cpp search.cpp specimen.cpp vote.cpp)
# Highway includes this file again for each instruction set.
set_source_files_properties(screen_kernel.cpp TARGET_DIRECTORY forage_engine
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(forage_engine PRIVATE $<COMPILE_ONLY:Eigen3::Eigen> PkgConfig::highway)
