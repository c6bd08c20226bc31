find_package(PNG REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET GLOBAL uchardet)
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET GLOBAL minizip zlib)
find_package(EXPAT REQUIRED)
segmarch_layer(io USES segmarch_scene segmarch_mesh
    HIDES PNG::PNG Iconv::Iconv PkgConfig::UCHARDET PkgConfig::MINIZIP EXPAT::EXPAT)
