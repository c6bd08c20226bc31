segmarch_layer(edit USES segmarch_field segmarch_contact)
