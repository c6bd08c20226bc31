segmarch_layer(io USES segmarch_scene segmarch_mesh
    HIDES dependency::png dependency::gif dependency::iconv dependency::uchardet dependency::minizip dependency::expat
          dependency::jpeg dependency::exif)
