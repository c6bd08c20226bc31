pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmp)
segmarch_layer(geom HIDES PkgConfig::GMP)
