find_package(CLI11 REQUIRED)

add_executable(auglens
    apply.cpp audit.cpp check.cpp commands.cpp console.cpp devices.cpp export.cpp list.cpp main.cpp scan.cpp trace.cpp
    window.cpp)
target_link_libraries(auglens PRIVATE auglens_ui CLI11::CLI11)
# Parsing a few arguments gains nothing from the optimiser, which would triple this file's time.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_subdirectory(python)
