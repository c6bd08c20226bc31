pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmp)
segmarch_layer(geom USES segmarch_base HIDES PkgConfig::GMP)
