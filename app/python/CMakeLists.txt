# It also builds by itself, for another Python, on the core of the finished build AUGLENS_BUILD.
cmake_minimum_required(VERSION 3.29)
if(NOT TARGET auglens_core)
    project(AugLensPython VERSION ${AUGLENS_VERSION} LANGUAGES CXX)
    set(CMAKE_CXX_STANDARD 23)
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
    include(../../core/libraries.cmake)
    include(${AUGLENS_BUILD}/core.cmake)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED PATH_SUFFIXES lib/python3.11/site-packages/nanobind/cmake)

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
