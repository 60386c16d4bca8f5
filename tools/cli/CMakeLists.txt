find_package(CLI11 REQUIRED)

add_executable(
  forage
  admin_commands.cpp
  batch.cpp
  change_commands.cpp
  commands.cpp
  connection.cpp
  distance_commands.cpp
  export_rows.cpp
  field_help.cpp
  file_flags.cpp
  help.cpp
  identify_commands.cpp
  invocation.cpp
  main.cpp
  outline.cpp
  output.cpp
  parse.cpp
  plot_file.cpp
  progress_bar.cpp
  query_commands.cpp
  request_flags.cpp
  transfer_commands.cpp
  unknown_file.cpp
  validate_commands.cpp)
target_compile_definitions(forage PRIVATE FORAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(forage PRIVATE forage_client forage_json forage_plot CLI11::CLI11)
