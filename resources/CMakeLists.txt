# Puts the presets, samples and scripts where the executable looks for them.
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
    presets/* samples/* verify/*.py)
foreach(name IN LISTS shipped)
    set(copy ${PROJECT_BINARY_DIR}/share/auglens/${name})
    add_custom_command(OUTPUT ${copy} DEPENDS ${name} COMMENT "Copying ${name}" VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${copy})
    list(APPEND copies ${copy})
endforeach()
add_custom_target(auglens_resources ALL DEPENDS ${copies})
