# What `cmake --install` installs, and the package of the same files: a zip for Windows, and a .deb for Debian.
if(WIN32)
    target_sources(segmarch PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/prefer_gpu_windows.c)
    notice(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
    notice(gcc /usr/share/doc/gcc-mingw-w64-base/copyright)
    install(TARGETS segmarch DESTINATION .)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/notices DESTINATION .)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_SYSTEM_NAME windows-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    include(CPack)
    return()
endif()

include(GNUInstallDirs)

install(TARGETS segmarch)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/segmarch/examples
        FILES_MATCHING PATTERN *.seg)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/shaders DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/notices DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_executable(write_system_files write_system_files.c)
    target_link_libraries(write_system_files PRIVATE segmarch_cli)
    segmarch_warnings(write_system_files)
    add_custom_command(OUTPUT segmarch.1 segmarch.desktop COMMAND write_system_files segmarch.1 segmarch.desktop
                       DEPENDS write_system_files VERBATIM)
    add_custom_target(system_files DEPENDS segmarch.1)
    # Building the program alone is then enough to install.
    add_dependencies(segmarch system_files)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/segmarch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    if(NOT APPLE)
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/segmarch.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    endif()
endif()

if(UNIX AND NOT APPLE)
    install(FILES segmarch.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    install(FILES segmarch.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)

    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The segmarch project" CACHE STRING "The package's maintainer, as Name <address>")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
        "Every segment is a raymarched capsule whose ends can be dragged. Joints blend,
and places where segments meet light up. It reads neuron tracings, polylines,
tables, beam lattices and CAD wireframes, and writes pictures, printable meshes
and Shadertoy shaders.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # dpkg-shlibdeps cannot see what is opened at run time: GLFW and Dear ImGui open libGL, which opens a driver.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libglx-mesa0 | libglx-vendor, libegl-mesa0 | libegl-vendor, libgl1-mesa-dri")
    set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
        OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    include(CPack)
endif()
