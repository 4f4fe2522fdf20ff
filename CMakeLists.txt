cmake_minimum_required(VERSION 3.29)
project(AugLens VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Schemas are aggregates that name only the fields they need.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

option(AUGLENS_SANITIZE "Build with Clang's address and undefined-behaviour sanitizers" OFF)
if(AUGLENS_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(Qt6 6.8 REQUIRED COMPONENTS Widgets Test)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)

# What `./run` builds; tests and benchmarks wait until they are asked for.
add_custom_target(product DEPENDS auglens auglens_torch auglens_python auglens_resources)

enable_testing()
add_subdirectory(tests)
