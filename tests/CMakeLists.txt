add_library(auglens_test_support OBJECT support/fixtures.cpp)
target_link_libraries(auglens_test_support PUBLIC auglens_ui auglens_device_cases Qt6::Test)
target_compile_definitions(auglens_test_support PUBLIC AUGLENS_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(auglens_test_support PUBLIC -O0)
target_precompile_headers(auglens_test_support PRIVATE <QtTest> <QtWidgets> <filesystem> <format>)

file(GLOB suites CONFIGURE_DEPENDS core/*.cpp ui/tst_*.cpp)
foreach(source IN LISTS suites)
    get_filename_component(target ${source} NAME_WE)
    string(REPLACE tst_ "" name ${target})
    add_executable(${target} ${source})
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_link_libraries(${target} PRIVATE auglens_test_support)
    target_precompile_headers(${target} REUSE_FROM auglens_test_support)
    add_test(NAME ${name} COMMAND ${target})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()
find_package(hwy REQUIRED)
find_package(OpenCV 5 REQUIRED COMPONENTS core imgproc)
target_link_libraries(tst_kernels PRIVATE hwy::hwy opencv_core opencv_imgproc)

add_library(failing_plugin MODULE ui/failing_plugin.cpp)
target_link_libraries(failing_plugin PRIVATE auglens_ops)
add_dependencies(tst_faults failing_plugin)
set_source_files_properties(ui/tst_faults.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS FAILING_PLUGIN="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${CMAKE_SHARED_MODULE_PREFIX}failing_plugin${CMAKE_SHARED_MODULE_SUFFIX}")

# Compiled in every build, so that it keeps up with the code.
add_library(fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzz_targets PUBLIC auglens_core)
if(AUGLENS_SANITIZE)
    add_executable(fuzz_parsers)
    target_link_libraries(fuzz_parsers PRIVATE fuzz_targets)
    target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()

add_test(NAME torch_self_test COMMAND auglens_torch_self_test torch:cpu)

add_executable(conformance_driver conformance/driver.cpp)
target_link_libraries(conformance_driver PRIVATE auglens_core)
foreach(name app conformance packages python toolboxes)
    add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND ${AUGLENS_REFERENCE_PYTHON} -m pytest tests/${name})
endforeach()
# The longest starts first.
set_tests_properties(conformance PROPERTIES COST 1000)

add_executable(bench_window benchmarks/window.cpp)
target_link_libraries(bench_window PRIVATE auglens_test_support)
target_precompile_headers(bench_window REUSE_FROM auglens_test_support)
add_executable(bench_scrolling benchmarks/scrolling.cpp)
target_link_libraries(bench_scrolling PRIVATE auglens_test_support)
target_precompile_headers(bench_scrolling REUSE_FROM auglens_test_support)
add_custom_target(benchmarks DEPENDS bench_scrolling bench_window)
