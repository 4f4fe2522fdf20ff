find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/auglens)
nanobind_add_module(_engine NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP arrays.cpp labels.cpp module.cpp runner.cpp)
target_link_libraries(_engine PRIVATE auglens_core)
target_compile_definitions(_engine PRIVATE AUGLENS_VERSION="${PROJECT_VERSION}")
set_target_properties(_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/auglens
    auglens/*.py auglens/*.pyi auglens/py.typed)
foreach(name IN LISTS shipped)
    add_custom_command(OUTPUT ${package}/${name} DEPENDS auglens/${name} VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/auglens/${name} ${package})
    list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(auglens_python ALL DEPENDS _engine ${copies})
